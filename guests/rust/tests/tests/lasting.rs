//! The wrappers of the store, timers, processes and other services, against the fake host.

use std::time::{Duration, UNIX_EPOCH};

use paddock_sdk::process::{self, Channel, Command, Ending, Signal};
use paddock_sdk::serde_json::json;
use paddock_sdk::store::{self, Batch, Scan};
use paddock_sdk::testing::{FakeHost, Run};
use paddock_sdk::timers::{self, Cron, WakeUp};
use paddock_sdk::{Error, ErrorKind, Output, Result, binding, services};

const UNTIL_2100: Duration = Duration::from_secs(4_102_444_800);

#[derive(Default)]
struct Waking {
    seen: Vec<(u32, bool)>,
}

#[paddock_sdk::service]
impl Waking {
    fn wake(&mut self, wake_up: WakeUp) -> Result<()> {
        self.seen.push((wake_up.attempt, wake_up.missed));
        match &*wake_up.json::<String>()? {
            "flaky" if wake_up.attempt == 1 => Err(Error::failed("not yet")),
            "again" => timers::at(&wake_up.name, UNIX_EPOCH + UNTIL_2100, &"last").map(drop),
            _ => Ok(()),
        }
    }
}

fn kind<T>(result: Result<T>) -> Option<ErrorKind> {
    result.err().map(|error| error.kind)
}

fn numbers(scan: Scan) -> Result<Vec<u32>> {
    scan.map(|entry| entry?.json()).collect()
}

#[test]
fn values_are_json_or_bytes_and_outlast_an_instance() -> Result<()> {
    let host = FakeHost::new();
    store::set("note", &["é"])?;
    store::set_bytes("raw", [255])?;
    host.start::<Waking>()?.stop();
    assert_eq!(store::get("note")?, Some(json!(["é"])));
    assert_eq!(store::get_bytes("raw")?, Some(vec![255]));
    assert!(store::get::<u32>("raw").unwrap_err().message.contains("the stored `raw`"));
    store::delete("note")?;
    assert_eq!(store::get_bytes("note")?, None);
    Ok(())
}

#[test]
fn a_batch_is_made_whole_or_not_at_all() -> Result<()> {
    FakeHost::new().store_quota(8);
    let removing = || Batch::new().delete("a");
    store::set("a", &1)?;
    assert!(!removing().expect("a", Some("2".into())).commit()?);
    assert_eq!(kind(removing().set("", &2)?.commit()), Some(ErrorKind::Invalid));
    assert_eq!(kind(removing().set("b", &"far too long")?.commit()), Some(ErrorKind::Failed));
    assert_eq!(numbers(store::scan(""))?, [1]);
    assert!(removing().expect("a", Some("1".into())).expect("b", None).set("b", &2)?.commit()?);
    assert_eq!(numbers(store::scan(""))?, [2]);
    Ok(())
}

#[test]
fn an_update_runs_again_when_a_writer_comes_between() -> Result<()> {
    FakeHost::new();
    let updated = store::update("count", |old: Option<u32>| {
        if old.is_none() {
            store::set("count", &10)?;
        }
        Ok(old.unwrap_or(0) + 1)
    })?;
    assert_eq!((updated, store::get("count")?), (11, Some(11)));
    Ok(())
}

#[test]
fn a_scan_goes_through_every_page() -> Result<()> {
    FakeHost::new();
    (0..2500).try_for_each(|number| store::set(&format!("k/{number:04}"), &number))?;
    ["k", "l"].iter().try_for_each(|key| store::set(key, &0))?;
    assert!(numbers(store::scan("k/"))?.into_iter().eq(0..2500));
    assert!(numbers(store::scan("k/").reverse().after("k/0020"))?.into_iter().eq((0..20).rev()));
    Ok(())
}

#[test]
fn a_timer_is_spent_once_its_wake_up_succeeds() -> Result<()> {
    let mut waking = FakeHost::new().start::<Waking>()?;
    timers::after("a", Duration::from_secs(60), &"flaky")?;
    assert_eq!(kind(waking.wake("a")), Some(ErrorKind::Failed));
    waking.wake_missed("a")?;
    assert_eq!(waking.service.seen, [(1, false), (2, true)]);
    assert_eq!(kind(waking.wake("a")), Some(ErrorKind::NotFound));
    Ok(())
}

#[test]
fn a_cron_and_a_timer_that_was_set_again_stay() -> Result<()> {
    let mut waking = FakeHost::new().start::<Waking>()?;
    let daily = Cron::new("@daily", "UTC");
    timers::after("a", Duration::ZERO, &"again")?;
    let due = timers::cron("b", daily.clone(), &"")?;
    waking.wake("a")?;
    waking.wake("b")?;
    let pending: Vec<_> = timers::pending()?.into_iter().map(|it| (it.due, it.cron)).collect();
    assert_eq!(pending, [(daily.next(due)?, Some(daily)), (UNIX_EPOCH + UNTIL_2100, None)]);
    assert_eq!([timers::cancel("a")?, timers::cancel("a")?], [true, false]);
    assert_eq!(kind(timers::cron("c", Cron::new("daily", "UTC"), &())), Some(ErrorKind::Invalid));
    Ok(())
}

#[test]
fn a_program_runs_only_if_it_is_granted() -> Result<()> {
    FakeHost::new().program("echo", |args| Run::printing(args.join(" ")));
    let done = Command::new("echo").args(["a", "b"]).run()?;
    assert!(done.ending == Ending::Exited(0) && done.stdout.data == b"a b");
    assert!(process::programs() == ["echo"] && process::all().is_empty());
    assert_eq!(kind(Command::new("sh").run()), Some(ErrorKind::Denied));
    Ok(())
}

#[test]
fn a_process_is_written_to_read_and_signalled() -> Result<()> {
    let host = FakeHost::new().program("cat", |_| Run { code: None, ..Run::printing("hello") });
    let (cat, now) = (Command::new("cat").label("mine").keep().start()?, Duration::ZERO);
    assert_eq!((cat.write(b"hay", now)?, host.input_of(cat.id())), (3, b"hay".to_vec()));
    cat.close_input()?;
    assert_eq!(kind(cat.write(b"more", now)), Some(ErrorKind::Failed));
    let first = cat.read(Channel::Stdout, 0, 2, now)?;
    let status = process::all().remove(0);
    assert_eq!((&status.process, &*status.label, status.ending), (&cat, "mine", None));
    cat.signal(Signal::Terminate)?;
    assert_eq!(cat.wait(now)?.ending, Some(Ending::Signalled(15)));
    let rest = cat.read(Channel::Stdout, first.end(), 100, now)?;
    assert_eq!((first.last, &rest.data[..], rest.last), (false, &b"llo"[..], true));
    assert_eq!(kind(cat.read(Channel::Stdout, 6, 1, now)), Some(ErrorKind::Invalid));
    cat.close()?;
    assert_eq!(kind(cat.wait(now)), Some(ErrorKind::NotFound));
    Ok(())
}

#[test]
fn another_service_is_called_only_if_it_is_granted() -> Result<()> {
    let second = Duration::from_secs(1);
    FakeHost::new()
        .time_left(second)
        .service("Echo.ToEcho", |arguments| Output::data(&arguments["a"]))
        .service("Echo.ToFail", |_| Err(Error::not_found("gone")));
    assert_eq!(services::call("Echo.ToEcho", &json!({ "a": 2 }))?.parse::<u32>()?, 2);
    assert_eq!(services::methods()?[1].name, "Echo.ToFail");
    let failed = services::call_within("Echo.ToFail", &json!({}), second);
    assert_eq!(kind(failed), Some(ErrorKind::NotFound));
    assert_eq!(kind(services::call("Echo.ToEcho", &7)), Some(ErrorKind::Invalid));
    assert_eq!(kind(services::call("Echo.Reset", &json!({}))), Some(ErrorKind::Denied));
    assert_eq!(binding::time_left(), second);
    Ok(())
}
