// The page's own words, in English and Simplified Chinese. The advisor's come with its state.
// Those that tabs share are here, and a tab brings its own with `addWords`.

/** @typedef {'en' | 'zh'} Language */
/** @typedef {Record<Language, string>} Text A message of the advisor's. */
/** @typedef {Record<string, [english: string, chinese: string]>} Words */

/** @type {Words} */
const WORDS = {
  tagline: ['move advisor', '召唤与合成助手'],
  otherLanguage: ['中文', 'English'],
  pause: ['Pause', '暂停'],
  resume: ['Resume', '继续'],
  quit: ['Quit', '退出'],
  stopped: ['zhaohe has stopped. You can close this page.', 'zhaohe 已退出，可以关闭此网页。'],
  unreachable: [
    'zhaohe does not answer. If it was closed, double-click it to start it again: it opens a new page.',
    'zhaohe 没有响应。如果它已经关闭，请双击重新启动，它会打开新的网页。',
  ],
  restarted: [
    'zhaohe was restarted, and has a new address. Use the page that it opened, or double-click zhaohe once more to open that page. You can close this one.',
    'zhaohe 已重新启动，网页地址也变了。请使用它新打开的网页，或再双击一次 zhaohe 来打开。这个网页可以关闭。',
  ],
  unsaved: ['Not saved yet, and lost if zhaohe ends now. {0}', '还没有保存，现在退出 zhaohe 就会丢失。{0}'],
  tabLive: ['Live', '实时'],
  tabTiles: ['Tiles', '棋子'],
  tabPlanner: ['Planner', '规划'],
  tabGames: ['Games', '复盘'],

  steps: ['Steps left', '剩余步数'],
  assumed: ['(assumed)', '（假定）'],
  score: ['Score', '得分'],
  projected: ['Final score', '最终得分'],
  asRead: ['The board as read', '识别结果'],
  clickToCorrect: ['The board as read. Click a cell to correct it.', '识别结果（点击格子可以更正）'],
  why: ['Why this move', '为什么这样走'],
  whyBest: ['Of the moves tried, it leads to the highest final score.', '在试过的走法中，它的最终得分最高。'],
  alternatives: ['Other moves, and where they lead', '其他走法及其最终得分'],
  plan: ['The rest of the plan', '后续方案'],
  noPlan: ['It depends on drops that are not known yet.', '取决于尚未确定的掉落。'],
  drops: ['Drops, next first', '掉落（按先后顺序）'],
  cycleKnown: ['The whole cycle is known.', '整个掉落循环已确定。'],
  cyclePart: ['{0} of {1} are known. The rest are learnt as you play.', '已确定 {0} / {1} 个，其余会边玩边学。'],
  noCycle: ['These drops do not repeat, so hints play the odds.', '掉落不循环，提示按概率给出。'],
  notices: ['What happened', '动态'],

  settings: ['Settings', '设置'],
  source: ['Source', '画面来源'],
  chooseSource: ['Choose a source', '选择画面来源'],
  automatic: ['Find it automatically', '自动识别'],
  searching: ['Looking…', '正在查找…'],
  noSources: ['No window, monitor or device can be seen from here.', '没有找到任何窗口、显示器或设备。'],
  otherSource: ['or type one: adb:16384, folder:D:\\shots', '或手动输入：adb:16384、folder:D:\\截图'],
  mumu: ['Direct', '直连'],
  window: ['Window', '窗口'],
  monitor: ['Monitor', '显示器'],
  adb: ['Device', '设备'],
  folder: ['Folder', '文件夹'],
  mode: ['Game mode', '游戏模式'],
  automaticMode: ['Automatic', '自动'],
  automaticModeIs: ['Automatic: {0}', '自动：{0}'],
  king: ['King of Clearing (消除王)', '消除王'],
  boss: ['Boss battle', '魔王等战斗'],
  sequel: ['The second game', '召唤与合成2'],
  playingFor: ['Playing for', '目标和权重'],
  perBonusShare: ['{0}% more for each +1', '角标每 +1 加成 {0}%'],
  noRefill: ['no new tiles', '没有新棋子掉落'],
  pointsOnly: ['Points only', '只求得分'],
  set: ['Set', '设定'],
  overlay: ['Draw the move on the game', '把走法画在游戏上'],
  learn: ['Learn these tiles', '学习这些棋子'],

  mark: ['Mark', '标记位置'],
  board: ['Board', '沙盘'],
  counter: ['Counter', '步数'],
  preview: ['Preview', '掉落预览'],
  markBoard: ['Mark the board', '标记沙盘'],
  pointBoard: ['Drag the corners onto the board’s, or draw a new box.', '把四角拖到沙盘的四角，或重新画一个框。'],
  pointCounter: ['Draw a box around the digits of the steps counter.', '请框出剩余步数的数字。'],
  pointPreview: ['Draw a box around the tiles of the drop preview.', '请框出掉落预览中的棋子。'],
  rows: ['Rows', '行数'],
  cols: ['Columns', '列数'],
  apply: ['Apply', '应用'],
  reset: ['Reset', '恢复默认'],
  cancel: ['Cancel', '取消'],

  square: ['r{0}c{1}', '第{0}行第{1}列'],
  whatIs: ['What is on {0}?', '{0}是什么？'],
  allAlike: ['Every cell that looks like it gets this name.', '所有长得一样的格子都会使用这个名字。'],
  tier1: ['white', '白'],
  tier2: ['green', '绿'],
  tier3: ['blue', '蓝'],
  tier4: ['purple', '紫'],
  tier5: ['orange', '橙'],
  stone: ['stone', '石头'],
  hole: ['hole', '空位'],
  unknown: ['unread', '未识别'],
  otherName: ['or type a name, such as F2', '或输入名字，例如 F2'],
  tilesHelp: [
    'Give a family a name, and hints will use it. Click a tile to correct, merge or forget it.',
    '给一个家族起个名字，提示里就会用它。点击棋子可以更正、合并或删除。',
  ],
  noTiles: ['No tile has been learnt yet. They are learnt from the first board seen.', '还没有学习任何棋子。看到第一个沙盘时会自动学习。'],
  guessed: ['a guess', '待确认'],
  taken: ['There is a {0} already. Are the two the same tile?', '已经有{0} 了。它们是同一种棋子吗？'],
  merge: ['The same: merge them', '是同一种：合并'],
  exchange: ['Different: exchange their names', '不是：互换名字'],
  forget: ['Forget this picture', '删除这张模板'],

  moveOf: ['Move {0} of {1}', '第 {0} / {1} 手'],
  previous: ['Previous', '上一手'],
  next: ['Next', '下一手'],
};

/** @param {Words} words */
export function addWords(words) {
  const taken = Object.keys(words).filter((key) => key in WORDS);
  if (taken.length > 0) throw new Error(`words defined twice: ${taken}`);
  Object.assign(WORDS, words);
}

/** @type {Language} */
let language = 'en';

export const currentLanguage = () => language;

/** @param {Language} chosen */
export function setLanguage(chosen) {
  language = chosen;
  document.documentElement.lang = chosen === 'zh' ? 'zh-CN' : 'en';
  for (const element of document.querySelectorAll('[data-word]')) element.textContent = word(element.getAttribute('data-word') ?? '');
}

/**
 * One of the page's phrases, with `{0}` and so on filled in.
 * @param {string} key
 * @param {...(string | number)} values
 */
export const word = (key, ...values) =>
  WORDS[key][language === 'zh' ? 1 : 0].replace(/\{(\d)\}/g, (_, index) => String(values[index]));

/**
 * A message of the advisor's, which come in both languages and start as clauses do.
 * @param {Text} text
 */
export const say = (text) => text[language].replace(/^[a-z]+(?=[ ;,]|$)/, (first) => first[0].toUpperCase() + first.slice(1));

/** @param {number} value */
export const number = (value) => value.toLocaleString('en');

/**
 * A score, marked if it is only an estimate.
 * @param {number} value
 * @param {boolean} isExact
 */
export const points = (value, isExact) => `${isExact ? '' : '≈ '}${number(value)}`;
