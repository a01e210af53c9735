//! An address to start a browser on. Every user of the machine can read a command line, so this one
//! does not hold the desk's token: it leads to the desk once, and only for a short while.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use hyper::StatusCode;

use crate::model::error::Result;
use crate::model::messages::{Lang, say};
use crate::web::Server;
use crate::web::exchange::Response;

const LIFETIME: Duration = Duration::from_secs(120);

pub fn one_time_address(desk: &Server, lang: Lang) -> Result<String> {
    let server = Server::bind(SocketAddr::from((Ipv4Addr::LOCALHOST, 0)), 0, lang)?;
    let (address, target) = (server.url(), desk.url());
    let (start, is_used) = (Instant::now(), AtomicBool::new(false));
    let lead_once = move |_| {
        if is_used.swap(true, Ordering::Relaxed) || start.elapsed() > LIFETIME {
            return Response::text(StatusCode::GONE, say!(lang, "desk-address-used"));
        }
        Response {
            headers: vec![("location", target.clone())],
            ..Response::text(StatusCode::SEE_OTHER, String::new())
        }
    };
    std::thread::spawn(move || server.run(lead_once));
    Ok(address)
}
