//! One of bareme's servers on loopback, and plain requests to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use regex::Regex;

/// Dropping it kills it, as `kill -9` does.
pub struct Server {
    child: Child,
    pub host: String,
    pub token: String,
}

pub struct Answer {
    pub status: u16,
    pub head: String,
    pub body: Vec<u8>,
}

impl Answer {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }
}

impl Server {
    pub fn start(command: &mut Command) -> Self {
        let command = command.args(["--port", "0"]).stdout(Stdio::piped());
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap())
            .read_line(&mut line)
            .unwrap();
        let form = Regex::new(r"^http://(127\.0\.0\.1:\d+)/\?token=([\w-]{16,})\n$").unwrap();
        let (_, [host, token]) = form.captures(&line).unwrap().extract();
        Self {
            child,
            host: host.into(),
            token: token.into(),
        }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn connect(&self) -> TcpStream {
        TcpStream::connect(&self.host).unwrap()
    }

    /// With no token and no header but those given.
    pub fn send(&self, start: &str, headers: &str, body: &[u8]) -> Answer {
        let mut stream = self.connect();
        let head = format!("{start} HTTP/1.1\r\nConnection: close\r\n{headers}\r\n\r\n");
        stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        let mut answer = Vec::new();
        stream.read_to_end(&mut answer).unwrap();
        let end = answer
            .windows(4)
            .position(|gap| gap == b"\r\n\r\n")
            .unwrap();
        let body = answer.split_off(end + 4);
        let head = String::from_utf8(answer).unwrap();
        Answer {
            status: head[9..12].parse().unwrap(),
            head,
            body,
        }
    }

    fn with_token(&self, path: &str) -> String {
        let joint = if path.contains('?') { '&' } else { '?' };
        format!("{path}{joint}token={}", self.token)
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Answer {
        let answer = self.send(
            &format!("GET {}", self.with_token(path)),
            &format!("Host: {}", self.host),
            b"",
        );
        assert_eq!(answer.status, 200, "{}", answer.text());
        answer
    }

    pub fn post(&self, path: &str, content_type: &str, body: &[u8]) -> Answer {
        let (host, length) = (&self.host, body.len());
        let headers = format!(
            "Host: {host}\r\nOrigin: http://{host}\r\nContent-Type: {content_type}\r\nContent-Length: {length}"
        );
        self.send(&format!("POST {}", self.with_token(path)), &headers, body)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}
