//! Which way to take, and which to look through: a pure function of what has been seen, and when.

use std::time::{Duration, Instant};

use super::history::{History, Look, STILL};
use crate::capture::source::{Reason, WayInUse};
use crate::capture::spec::SourceSpec;
use crate::capture::ways::{Instance, Route, Way};

/// A way that has lost sight of its board keeps its place this long, which a cascade may need to settle.
const BOARD_GRACE: Duration = Duration::from_secs(1);
/// An instance gives way to one that is being played after this long with no move of its own: a few
/// moves' time, or a long think if its window has the focus.
const IDLE: Duration = Duration::from_secs(4);
const IDLE_WITH_FOCUS: Duration = Duration::from_secs(20);
/// One that was being played gives way to an idle one after this long with no board, since that ends its game.
const ABANDONED: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Chooser {
    /// Fastest first. The way in use stays here even when it is no longer listed.
    ways: Vec<History>,
    choice: Option<Choice>,
}

struct Choice {
    route: Route,
    /// As it was then, since a title may change every second.
    spec: SourceSpec,
    reason: Reason,
    since: Instant,
}

/// What to do until the next decision.
#[derive(Debug, Default)]
pub struct Plan {
    /// The ways to look through now and then, beside the one in use.
    pub standby: Vec<Route>,
    /// Whether the way in use is failing or in doubt, so that the others should be looked through more often.
    pub is_searching: bool,
    pub list_devices: bool,
}

impl Chooser {
    pub fn set_ways(&mut self, ways: Vec<Way>, now: Instant) {
        let mut old = std::mem::take(&mut self.ways);
        for way in ways {
            let known = old.iter().position(|it| it.way.route == way.route).map(|index| old.remove(index));
            let mut history = known.unwrap_or_else(|| History::new(way.clone(), now));
            (history.way, history.is_listed) = (way, true);
            self.ways.push(history);
        }
        if let Some(mut gone) = old.into_iter().find(|it| Some(&it.way.route) == self.route()) {
            gone.is_listed = false;
            self.ways.push(gone);
        }
    }

    pub fn record(&mut self, route: &Route, look: Look) {
        if let Some(history) = self.ways.iter_mut().find(|it| it.way.route == *route) {
            history.record(look);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.ways.is_empty()
    }

    pub fn knows(&self, route: &Route) -> bool {
        self.ways.iter().any(|it| it.way.route == *route)
    }

    pub fn route(&self) -> Option<&Route> {
        self.choice.as_ref().map(|choice| &choice.route)
    }

    pub fn in_use(&self) -> Option<&History> {
        self.ways.iter().find(|it| Some(&it.way.route) == self.route())
    }

    pub fn describe(&self, now: Instant) -> Option<WayInUse> {
        let (way, Choice { spec, reason, .. }) = (&self.in_use()?.way, self.choice.as_ref()?);
        let mut named = vec![&way.instance];
        let mut also_showing = Vec::new();
        // A board that was there a moment ago is only in mid-move.
        let has_board = |it: &&History| it.last_board.as_ref().is_some_and(|(_, at)| now < *at + ABANDONED);
        for other in self.ways.iter().filter(has_board) {
            if !named.contains(&&other.way.instance) {
                named.push(&other.way.instance);
                also_showing.push(other.way.spec.clone());
            }
        }
        Some(WayInUse { spec: spec.clone(), reason: reason.clone(), also_showing })
    }

    /// `advisor_sees_board` is of the way in use. The advisor can know better, as when told where to look.
    pub fn decide(&mut self, advisor_sees_board: bool, now: Instant) -> Plan {
        // After a pause, the others must not win by being the first to answer.
        if self.in_use().is_some_and(|current| current.is_out_of_date(now)) {
            return Plan::default();
        }
        self.mark_stale();
        let next = match self.in_use() {
            None => self.first_choice(now),
            Some(current)
                if current.shows_board(now) || advisor_sees_board && current.gives_pictures(now) =>
            {
                self.better_than(current, now)
            }
            Some(current) => self.in_place_of(current, now),
        };
        if let Some((Way { route, spec, .. }, reason)) = next.map(|(next, reason)| (next.way.clone(), reason))
        {
            // The reason would bring a window's title into the log, and so into reports.
            tracing::info!(?route, failure = ?self.in_use().and_then(History::failure), "another way is taken");
            self.choice = Some(Choice { route, spec, reason, since: now });
            self.ways.retain(|it| it.is_listed);
        } else if self.ways.iter().all(|it| !it.is_listed) {
            (self.choice, self.ways) = (None, Vec::new());
        }
        self.plan(advisor_sees_board, now)
    }

    fn mark_stale(&mut self) {
        for index in 0..self.ways.len() {
            let way = &self.ways[index];
            let others = || {
                self.of(&way.way.instance).filter(|other| other.way.route != way.way.route && !other.is_stale)
            };
            let is_borne_out = others().any(|other| other.failure().is_none() && other.agrees_with(way));
            self.ways[index].is_stale =
                others().any(|other| way.is_behind(other)) || way.is_stale && !is_borne_out;
        }
    }

    fn of<'a>(&'a self, instance: &'a Instance) -> impl Iterator<Item = &'a History> + Clone {
        self.ways.iter().filter(move |it| it.way.instance == *instance)
    }

    fn played(&self, way: &History) -> Option<Instant> {
        self.of(&way.way.instance).filter_map(|it| it.played).max()
    }

    fn is_focused(&self, way: &History) -> bool {
        self.of(&way.way.instance).any(|it| it.way.focused)
    }

    fn with_board(&self, now: Instant) -> impl Iterator<Item = &History> {
        self.ways.iter().filter(move |it| it.shows_board(now))
    }

    /// The fastest way to the board that was played last, or else that has the focus.
    fn best<'a>(&self, ways: impl Iterator<Item = &'a History>) -> Option<&'a History> {
        ways.min_by_key(|it| std::cmp::Reverse((self.played(it), self.is_focused(it))))
    }

    fn first_choice(&self, now: Instant) -> Option<(&History, Reason)> {
        if self.ways.iter().any(|it| it.is_untried() && !it.is_adb()) {
            return None;
        }
        let fastest = self.best(self.with_board(now)).map(|it| (it, Reason::Fastest));
        fastest.or_else(|| Some((self.likeliest(now)?, Reason::Likeliest)))
    }

    /// A way that fails is still taken in the end: that is how the player learns why.
    fn likeliest(&self, now: Instant) -> Option<&History> {
        let tried = self.ways.iter().filter(|it| it.is_listed && it.way.is_likely && !it.is_untried());
        tried.min_by_key(|it| !it.gives_pictures(now))
    }

    fn better_than(&self, current: &History, now: Instant) -> Option<(&History, Reason)> {
        let since = self.choice.as_ref()?.since;
        // A window that comes back may show the board that it left with.
        let shows_this_game = |other: &History| {
            other.agrees_with(current)
                || other.way.instance == current.way.instance && other.played > Some(since)
        };
        let is_faster = |other: &History| other.way.route.speed() < current.way.route.speed();
        if let Some(faster) = self.with_board(now).find(|other| is_faster(other) && shows_this_game(other)) {
            return Some((faster, Reason::Fastest));
        }
        let (played, idle) =
            (self.played(current), if self.is_focused(current) { IDLE_WITH_FOCUS } else { IDLE });
        let is_played_instead =
            |other: &&History| self.played(other) > played && played.is_none_or(|at| now >= at + idle);
        let other = self.best(self.with_board(now).filter(is_played_instead))?;
        Some((other, Reason::BeingPlayed))
    }

    /// For a way in use that fails, or shows no board.
    fn in_place_of<'a>(&'a self, current: &'a History, now: Instant) -> Option<(&'a History, Reason)> {
        let replaces = || Reason::Replaces { way: current.way.spec.clone(), cause: current.failure() };
        let (instance, works) = (&current.way.instance, current.gives_pictures(now));
        let board_seen = |it: &History| it.last_board.as_ref().map(|&(_, at)| at);
        // A board that is older than the grace may be the very one that has just ended.
        let outlasts = |other: &History| {
            !works || board_seen(current).is_none_or(|lost| board_seen(other) >= Some(lost + BOARD_GRACE))
        };
        if let Some(next) = self.of(instance).find(|other| other.shows_board(now) && outlasts(other)) {
            return Some((next, replaces()));
        }

        let lost = self.of(instance).filter_map(board_seen).max();
        let has_hope =
            self.of(instance).any(|it| it.is_untried() || it.way.is_likely && it.gives_pictures(now));
        let may_leave_for = |other: &&History| {
            other.way.instance != *instance
                && lost.is_none_or(|lost| {
                    now >= lost + ABANDONED
                        || self.played(other) > Some(lost + BOARD_GRACE)
                        || !works
                            && (other.agrees_with(current) || !has_hope && self.played(current).is_none())
                })
        };
        if let Some(next) = self.best(self.with_board(now).filter(may_leave_for)) {
            return Some((next, replaces()));
        }

        // No board is to be had. Stay near where the last one was, on a way that gives pictures.
        let is_better = |other: &&History| {
            other.gives_pictures(now)
                && (other.way.is_likely || other.is_proven())
                && (lost.is_none() || other.way.instance == *instance)
                && (!works || other.way.route.speed() < current.way.route.speed() && other.is_trusted(now))
        };
        let next = self
            .ways
            .iter()
            .find(is_better)
            .or_else(|| self.likeliest(now).filter(|_| !current.is_listed && !has_hope))?;
        Some((next, if works { Reason::Likeliest } else { replaces() }))
    }

    fn plan(&self, advisor_sees_board: bool, now: Instant) -> Plan {
        let current = self.in_use();
        let is_current = |it: &History| Some(&it.way.route) == self.route();
        // Whether some way to an instance other than adb is worth waiting on. Once one has shown a board,
        // a window that never has is a manager or a dialog.
        let has_direct_way = |instance: &Instance| {
            let any_is_proven = self.of(instance).any(History::is_proven);
            self.of(instance).filter(|it| !it.is_adb()).any(|it| {
                let is_vouched_for =
                    is_current(it) && advisor_sees_board && !it.is_proven() && it.gives_pictures(now);
                is_vouched_for || it.is_trusted(now) && (it.way.is_likely || it.is_proven() || !any_is_proven)
            })
        };
        let has_board =
            current.is_some_and(|it| it.shows_board(now) || advisor_sees_board && it.gives_pictures(now));
        let any_direct_way = self.ways.iter().any(|it| has_direct_way(&it.way.instance));
        let followed =
            current.filter(|it| self.of(&it.way.instance).any(History::is_proven)).map(|it| &it.way.instance);
        let is_still = current.is_some_and(|it| it.still_for() >= STILL);
        // Once adb has been run for a way, running it again can do no further harm.
        let is_wanted = |adb: &History| match followed {
            // Only a second way can tell a frozen picture from a player who is thinking.
            Some(followed) if *followed == adb.way.instance => {
                !has_direct_way(followed) || !adb.is_untried() && is_still
            }
            _ => !has_direct_way(&adb.way.instance) && (!adb.is_untried() && !has_board || !any_direct_way),
        };
        let standby =
            self.ways.iter().filter(|it| it.is_listed && !is_current(it) && (!it.is_adb() || is_wanted(it)));
        // The followed window may be a phone's, which only the list of devices can tell.
        let seeks_its_device =
            followed.is_some_and(|it| !has_direct_way(it) && !self.of(it).any(History::is_adb));
        Plan {
            standby: standby.map(|it| it.way.route.clone()).collect(),
            is_searching: !has_board || current.is_some_and(|it| !it.is_adb() && !it.is_trusted(now)),
            list_devices: seeks_its_device || !has_board && !any_direct_way,
        }
    }
}
