// The words of the Live and Tiles tabs.

import { addWords } from './words.js';

addWords({
  whyGoal: ['Of the moves tried, it is the best for reaching the goal.', '在试过的走法中，它最有利于达成目标。'],
  whyKept: ['It is the next move of this board’s kept plan.', '这是该沙盘已保存方案的下一手。'],
  liveEstimated: [
    'The score is an estimate, as not all of this game was seen for certain. If the game shows it, set it here.',
    '本局有一部分没有看到或无法确定，所以得分是估计值。如果游戏里显示了得分，可以在这里设定。',
  ],
  livePartial: [
    'Not read: {0}. This hint plans around that, and may miss a better move.',
    '{0} 未能识别。这条提示避开了它，可能错过更好的走法。',
  ],
  liveSetScore: ['Set the score', '设定得分'],
  liveOverruled: [
    'The counter reads {0}, but the steps that you set are used. Set {0} to go by the counter.',
    '画面上的剩余步数是 {0}，但现在用的是你设定的步数。设为 {0} 即可恢复以画面为准。',
  ],

  liveReader: ['What the reader sees', '识别情况'],
  liveCapturing: ['Capturing {0}.', '正在截取{0}。'],
  liveCapturingFound: ['Capturing {0}, because {1}.', '正在截取{0}，因为{1}。'],
  liveFrameSize: ['{0}×{1} pixels.', '{0}×{1} 像素。'],
  liveNotCapturing: ['Nothing is being captured.', '目前没有截取任何画面。'],
  liveSure: ['Every cell is read clearly.', '每一格都识别得很清楚。'],
  liveMoreDoubts: ['And {0} more.', '另有 {0} 格。'],
  liveReport: ['Save a report', '保存问题报告'],
  liveReportHelp: [
    'One file with the boards of the last half minute, your tiles and the log. You see its pictures first, and nothing is sent anywhere.',
    '一个文件，包含最近半分钟的沙盘、棋子模板和日志。保存前会先给你看其中的图片，不会自动发送到任何地方。',
  ],
  liveReportHolds: [
    'These are all the pictures in it: the boards of the last half minute, and your tiles.',
    '以下是报告中的全部图片：最近半分钟的沙盘，以及你的棋子模板。',
  ],
  liveReportHoldsNoBoard: [
    'No board was read in the last half minute, so the report has no picture of one.',
    '最近半分钟内没有识别到沙盘，因此报告中没有沙盘的图片。',
  ],
  liveReportWhole: [
    'Add the whole picture, for when no board is found. Look it over for anything private.',
    '附上完整画面（找不到沙盘时需要）。请先检查其中有没有隐私内容。',
  ],
  liveReportSave: ['Save', '保存'],
  liveReportSaved: ['The report is among your downloads, as {0}.', '问题报告已保存到浏览器的下载文件夹：{0}'],

  markGaveWay: [
    'The board is no longer where you marked it (dashed), so the mark is not used.',
    '沙盘已不在你标记的位置（虚线），因此没有使用该标记。',
  ],
  markUnconfirmed: [
    'No grid is seen where you marked the board (dashed). If the game is in view, the mark is the cause.',
    '你标记的位置（虚线）看不到沙盘。如果游戏画面正常，原因就是这个标记。',
  ],
  markAgain: ['Mark it again', '重新标记'],
  markRemove: ['Remove the mark', '去掉标记'],
  markKeys: ['Arrow keys move the box, and with Shift resize it. Esc cancels.', '方向键移动方框，按住 Shift 调整大小，Esc 取消。'],
  markReading: ['Reading…', '识别中…'],
  markReads: ['It reads:', '识别为：'],
  markSteps: ['{0} steps left', '剩余 {0} 步'],

  nameNewFamily: ['A new family', '新的家族'],
  nameNoTile: ['Not a tile', '不是棋子'],
  nameNow: ['It is taken for: {0}', '现在识别为：{0}'],
  nameBadge: ['Badges are read from the screen, so only {0} was taken.', '角标是从画面读取的，所以只采用了 {0}。'],
  tilesOthers: ['Families that are not in this game', '不在本局的家族'],
  tilesFamily: ['Family {0}', '{0} 家族'],
  tilesNameIt: ['Name it, such as Cat', '起个名字，如：猫咪'],
  tilesNameOf: ['The name of family {0}', '{0} 家族的名字'],
  tilesWhatIs: ['What is this tile?', '这是什么棋子？'],
  tilesAlone: ['The name that you choose is for this picture alone.', '所选的名字只用于这一张图片。'],
  tilesAlike: ['These pictures are all taken for {0}:', '这些图片现在都识别为{0}：'],
  tilesMoveOne: ['The same: move only this picture', '是同一种：只移动这一张'],
  tilesMergeAll: ['The same: merge all these pictures into it', '是同一种：把这些图片全部合并过去'],
  tilesExchangeAll: ['Different: exchange the names, each with all its pictures', '不是：互换名字（连同各自的全部图片）'],
  tilesChanged: [
    'That tile has changed since this was opened, so nothing was done. Click it again.',
    '打开窗口后这个棋子已有变化，因此没有做任何修改。请重新点击它。',
  ],

  undoUnsaved: [', but that is not saved yet. {0}', '，但还没有保存。{0}'],
  undoLast: ['Undo', '撤销'],
  undoEarlier: ['Earlier changes: {0}', '更早的修改：{0} 项'],
});
