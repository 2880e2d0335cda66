// The words of the games tab.

import { addWords } from './words.js';

addWords({
  reviewAllGames: ['All games ({0})', '全部对局（{0}）'],
  reviewNoGames: ['No game has been saved yet. Each one that you play is.', '还没有对局记录。你玩的每一局都会自动保存。'],
  reviewNoMoves: ['This game has no moves.', '这一局没有走法。'],
  reviewMore: ['Show older games', '显示更早的对局'],
  reviewPoints: ['{0} points', '{0} 分'],
  reviewUnfinished: ['Steps still left: {0}', '还剩 {0} 步'],
  reviewPlan: ['Plan this board', '规划这个沙盘'],

  reviewAdvised: ['Advised (ringed): ', '提示（圈出）：'],
  reviewPlayed: ['Played (dashed): ', '实际（虚线）：'],
  reviewThen: ['Then: ', '随后：'],
  reviewJudging: ['Judging…', '评判中…'],
  reviewFollowed: ['✓ You followed the hint.', '✓ 已采纳提示。'],
  reviewAsGood: ['✓ Not the hint, but as good.', '✓ 没有采纳提示，但同样好。'],
  reviewCost: ['✗ This cost about {0} points.', '✗ 约损失 {0} 分。'],
  reviewExpectedCost: ['✗ By what could be expected then, this cost about {0} points.', '✗ 按当时能预料的情况，约损失 {0} 分。'],
  reviewNotJudged: ['Not judged. {0}.', '未评判：{0}。'],
  reviewLuck: ['Luck of the drops: about {0}.', '掉落的运气：约 {0} 分。'],

  reviewChoices: ['Your moves against the hints', '你的走法与提示相比'],
  reviewTally: ['Followed: {0} · Other moves: {1} · Not judged: {2}', '采纳 {0} 手 · 另走 {1} 手 · 未评判 {2} 手'],
  reviewLosses: ['The other moves cost about {0} points.', '另走的几手共损失约 {0} 分。'],
  reviewNoLosses: ['No points were lost in the moves that were judged ({0}).', '已评判的 {0} 手没有损失。'],
  reviewNoneJudged: ['No move of this game could be judged.', '这一局没有可以评判的走法。'],
  reviewFortune: ['Luck', '运气'],
  reviewTotalLuck: ['About {0} points, over the moves made with the drops hidden ({1}).', '掉落未知的 {1} 手合计约 {0} 分。'],
  reviewLuckHelp: [
    'What each move scored, against its average over the drops that might have fallen: green more, grey less. No move is judged by it.',
    '每一手的实际得分与各种可能掉落下的平均得分之差：绿色更多，灰色更少。不计入对走法的评判。',
  ],
});
