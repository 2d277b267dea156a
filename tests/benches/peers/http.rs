//! MCP over HTTP, on 32 busy connections.

use std::net::{TcpListener, TcpStream};
use std::process::Stdio;
use std::time::Duration;

use paddock_tests::timing::{Times, wanted};
use paddock_tests::{Caller, Process, eventually};

use crate::contender::Contender;
use crate::load::Load;
use crate::report::Figure::{CallsASecond, Time};
use crate::report::{Report, Target};

const ROUNDS: usize = 7;
const TURN: Duration = Duration::from_millis(400);

pub fn load(report: &Report) {
    if !wanted("http/rate") && !wanted("http/p99") {
        return;
    }
    let (paddock, act) = (Contender::sdk_guest(), Contender::act("rust"));
    let host = paddock.project.serve_http();
    let free = TcpListener::bind("127.0.0.1:0").and_then(|it| it.local_addr());
    let address = free.expect("loopback has a free port");
    let mut command = act.command();
    command.args(["--http", "--listen", &address.to_string()]).stdin(Stdio::null());
    let _server = Process::spawn(&mut command);
    eventually("ACT listens", || TcpStream::connect(address).is_ok());

    let mut loads = [
        Load::connect(host.address, &host.operator, paddock.tool),
        Load::connect(address, &Caller::at(address), act.tool),
    ];
    for load in &mut loads {
        load.run(TURN, &mut Times::default());
    }
    let mut samples: [(Vec<f64>, Times); 2] = Default::default();
    for _ in 0..ROUNDS {
        for (load, (rates, times)) in loads.iter_mut().zip(&mut samples) {
            rates.push(load.run(TURN, times));
        }
    }
    let [ours, act] = samples.map(|(mut rates, times)| {
        rates.sort_by(f64::total_cmp);
        (CallsASecond(rates[ROUNDS / 2]), Time(times.percentile(99)))
    });
    report.row("http/rate", ours.0, Target::act(act.0, 3.0), None);
    report.row("http/p99", ours.1, Target::act(act.1, 10.0), None);
}
