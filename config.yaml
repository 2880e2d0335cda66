# zhaohe settings. Every line is optional; remove the # in front of one to use it.
# A flag beats the board file or the screen, which beats this file. `watch` applies changes as you save.
# zhaohe 的设置。每一项都可以不写；去掉行首的 # 即可启用。
# 优先级：命令行参数 > 沙盘文件或画面 > 本文件。watch 运行时，保存即生效。

# The game mode: king (我是消除王), boss (the first game's battles) or sequel (the second game).
# By default, and with auto, the screen and the play decide.
# A map overrides single rules: {preset: king, landing: stack-order, drag: false}
# To value some families and the +N badges more: {preset: boss, weights: {A: 4, B: 0.5}, per_bonus: 0.25}
# 游戏模式：king（我是消除王）、boss（一代的魔王等战斗）、sequel（二代）。默认（auto）根据画面和对局自动判断。
#rules: king

# The steps of a game whose counter cannot be read.
# 读不到剩余步数时，一局按多少步计算。
steps: 50

# Drops repeat after this many; 0 for never. By default the mode decides.
# 掉落每多少个循环一次；0 表示不循环。默认由游戏模式决定。
#cycle: 12

# The drops that a game starts with, next first; ?? for one unknown. By default they are learnt.
# 开局后的掉落顺序，先掉的在前；未知的写 ??。默认自动学习。
#drops: B1 A1 ?? C1

# Play for a goal in place of points: {make: A4}, or {collect: {A1: 12, B2: 3}}.
# 不追求得分，而是完成目标：{make: A4}（合成），或 {collect: {A1: 12, B2: 3}}（收集）。
#goal: {make: A4}

# What `watch` looks at: mumu:N, window:TITLE, monitor:N, adb:SERIAL or folder:DIR. By default it finds an emulator.
# 画面来源：mumu:编号、window:窗口标题、monitor:编号、adb:设备、folder:文件夹。默认自动寻找模拟器。
#source: window:MuMu

# The adb program. By default the emulator's own, else the one on the PATH.
# adb 程序的位置。默认使用模拟器自带的，其次是 PATH 中的。
#adb: C:\platform-tools\adb.exe

# Draw the move on top of the game.
# 把走法直接画在游戏画面上。
#overlay: true

# Where the board is, in pixels as [x, y, w, h], and its rows by columns. By default both are found.
# 沙盘的位置（像素：[左, 上, 宽, 高]）和行数x列数。默认自动识别。
#rect: [574, 59, 754, 750]
#size: 6x6

# The page adds these when you mark the board: the whole frame that it was marked on, and its source.
# 在网页上标记沙盘时会自动写入这两项：标记时整个画面的范围，以及画面来源。
#marked_frame: [0, 0, 1920, 1080]
#marked_source: window:MuMu

# Where the steps counter and the drop preview are, as [x, y, w, h] from the board's top left
# corner, in board widths and heights.
# 剩余步数和掉落预览的位置：从沙盘左上角量起，以沙盘的宽和高为单位。
#counter: [1.52, 0.018, 0.235, 0.09]
#preview: [1.16, 0.24, 0.56, 0.14]

# How to choose moves: beam (ours), article (the published solver) or greedy.
# 算法：beam（本程序的）、article（已发表的算法）、greedy（贪心）。
strategy: beam

# Thinking time in milliseconds. `watch` takes less by default while the drops are hidden.
# 思考时间（毫秒）。掉落未知时，watch 默认用更短的时间。
#time_ms: 1000

# A fixed beam width instead of a time, which gives the same plan on any machine.
# 用固定的搜索宽度代替时间，这样在任何电脑上结果都相同。
#width: 1000

# Threads to think with (by default all cores), and the seed of sampled drops.
# 使用的线程数（默认全部核心），以及抽样掉落的随机种子。
#threads: 2
#seed: 0

# Folders for tile pictures and saved games, counted from this file. By default they are in your
# user data folder; `zhaohe doctor` shows where.
# 模板和对局记录的文件夹，相对于本文件。默认在用户数据文件夹中，可用 zhaohe doctor 查看。
#templates: my-templates
#journals: my-games

# Megabytes of frames that could not be read to keep beside the journals; 0 keeps none.
# 在对局记录旁保留多少 MB 未能识别的画面；0 表示不保留。
#keep_unread_mb: 50

# en or zh. By default the system's language.
# 语言：en 或 zh。默认跟随系统。
#lang: zh
