//! The measurements. Each plays real games with the mouse, with the overlay on.

use std::collections::BTreeMap;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use serde_json::Value;

use crate::http::Site;
use crate::player::{PRACTICE_SOURCE, Player};
use crate::support::{Running, Scratch};

const STILL_TIME: Duration = Duration::from_secs(20);
/// Longer than the advisor goes on improving a plan.
const PONDERING: Duration = Duration::from_secs(7);
/// Linux counts a process's time in hundredths of a second.
const TICKS_PER_SECOND: f64 = 100.0;

fn advisor(player: &Player, scratch: &Scratch, more: &[&str]) -> Running {
    let args = ["watch", "--json", "--overlay", "--source", PRACTICE_SOURCE];
    Running::start(player.desktop.command(scratch, &args).args(more))
}

/// The next hint, which must be for the board at rest.
fn hint_for(player: &Player, advisor: &Running) -> Value {
    let hint = advisor.next_event("hint");
    assert_eq!(hint["grid"], player.rest["grid"]);
    hint
}

fn about(advisor: &Running, file: &str) -> String {
    std::fs::read_to_string(format!("/proc/{}/{file}", advisor.child.id())).unwrap()
}

fn cpu_seconds(advisor: &Running) -> f64 {
    let stat = about(advisor, "stat");
    let user_and_system = stat.rsplit(") ").next().unwrap().split(' ').skip(11).take(2);
    user_and_system.map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>() / TICKS_PER_SECOND
}

fn resident_megabytes(advisor: &Running) -> f64 {
    let status = about(advisor, "status");
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim_end_matches("kB").trim().parse::<f64>().unwrap() / 1024.0
}

/// With the default thinking times, in one `king` game and one `boss` game.
pub fn answers() {
    let mut delays: BTreeMap<&str, Vec<u64>> = BTreeMap::new();
    for rules in ["king", "boss"] {
        let scratch = Scratch::new();
        let mut player = Player::start(&scratch, &["--seed", "1", "--stones", "2", "--rules", rules]);
        let advisor = advisor(&player, &scratch, &["--rules", rules]);
        let mut hint = hint_for(&player, &advisor);
        for number in 0.. {
            let is_followed = number % 8 != 7;
            player.play(&if is_followed {
                hint["move"].as_str().unwrap().to_owned()
            } else {
                player.any_swap()
            });
            if player.rest["steps"] == 0 {
                break;
            }
            let was_exact = hint["exact"] == true;
            hint = hint_for(&player, &advisor);
            let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_millis() as u64;
            let kind = match (hint["exact"] == true, was_exact && is_followed) {
                (true, true) => "a followed hint of an exact plan",
                (true, false) => "another board, drops known",
                (false, _) => "another board, drops hidden",
            };
            delays.entry(kind).or_default().push(now - player.rest["unix_ms"].as_u64().unwrap());
            if number == 20 {
                std::thread::sleep(PONDERING);
                let before = cpu_seconds(&advisor);
                std::thread::sleep(STILL_TIME);
                let share = (cpu_seconds(&advisor) - before) / STILL_TIME.as_secs_f64();
                println!("{rules}: a still screen costs {:.1}% of a core", 100.0 * share);
            }
        }
    }
    for (kind, mut delays) in delays {
        delays.sort();
        let (count, median, most) = (delays.len(), delays[delays.len() / 2], delays[delays.len() - 1]);
        println!(
            "{kind}: {count} hints, {median} ms after the board's rest in the median, {most} ms at most"
        );
    }
}

/// Game after game, until the advisor has been given so many frames that differ.
pub fn memory(frames: u64) {
    const REPORTS: u64 = 10;
    let scratch = Scratch::new();
    let mut player = Player::start(&scratch, &["--seed", "1", "--stones", "2"]);
    player.act(&format!("windowsize {} 800 400", player.window));
    let advisor = advisor(&player, &scratch, &["--page", "--width", "50", "--threads", "1"]);
    let (site, started) = (Site::of(&advisor), Instant::now());
    for report in 1..=REPORTS {
        let mut seen = 0;
        while seen < frames * report / REPORTS {
            if player.rest["steps"] == 0 {
                player.act("key n");
            }
            let hint = hint_for(&player, &advisor);
            player.play(hint["move"].as_str().unwrap());
            seen = site.state()["frame"]["number"].as_u64().unwrap();
        }
        let (megabytes, seconds) = (resident_megabytes(&advisor), started.elapsed().as_secs());
        println!("{seen} frames, {seconds} s: {megabytes:.1} MB resident");
    }
}
