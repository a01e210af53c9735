//! Keeps javac running, since to start it takes ten times as long as to compile a class. It is confined
//! as any compiler is, runs none of the code that it reads, and finds only one build's files in its folder.

use std::fs::{self, File};
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

use rustix::event::PollFlags;

use super::jdk::{Jdk, joined};
use crate::lang::tool::{DEFAULT_TIME, PRODUCTS, Tool, ToolOutput};
use crate::run::Runner;
use crate::run::sandbox::{Exit, Folder, Process, ProcessEvent, Wiring, is_disabled};

/// The folder that a compile leaves its classes in.
pub const CLASSES: &str = "classes";
const SOURCE: &str = "CompileServer.java";
const LIBRARIES: &str = ".bareme-libraries";
/// A longer compile is left to a javac of its own, which alone can tell whether it is too long.
const TIME_OF_ONE: Duration = Duration::from_secs(5);
/// Whatever javac keeps from one compile to the next then stays bounded.
const MAX_COMPILES: u32 = 300;

/// One for each compile that was ever under way at the same time.
#[derive(Default)]
pub struct CompileServers {
    idle: Mutex<Vec<CompileServer>>,
    requests: AtomicUsize,
}

struct CompileServer {
    process: Process,
    requests: PipeWriter,
    answers: PipeReader,
    folder: Folder,
    compiles: u32,
    /// A child is killed when the thread that started it ends, so that thread waits for this to be dropped.
    _lifeline: mpsc::Sender<()>,
}

/// One call of javac, in a folder that holds its sources under [`PRODUCTS`].
pub struct Compile<'a> {
    pub folder: &'a Folder,
    pub flags: &'a [String],
    pub class_path: &'a [PathBuf],
    pub sources: &'a [String],
}

impl Compile<'_> {
    pub fn arguments(&self, class_path: &[PathBuf]) -> Vec<String> {
        let class_path = joined(&[class_path, &[CLASSES.into()]].concat());
        let places = ["-d", CLASSES, "-cp", &class_path].map(str::to_owned);
        [self.flags, &places, self.sources].concat()
    }

    /// Other flags could name files, load code, or change the compiler's own machine.
    fn has_plain_flags(&self) -> bool {
        let ours = Jdk::compile_flags(&[]);
        let starts = [
            "-Xlint",
            "-Werror",
            "-Xmax",
            "-g",
            "-nowarn",
            "-deprecation",
            "-parameters",
            "--release",
            "--enable-preview",
        ];
        self.flags.iter().all(|flag| {
            ours.contains(flag)
                || flag.parse::<u32>().is_ok()
                || starts.iter().any(|start| flag.starts_with(start))
        })
    }
}

impl CompileServers {
    /// `None` leaves this compile to a javac of its own.
    pub fn compile(&self, runner: &Runner, javac: &Tool, compile: &Compile) -> Option<ToolOutput> {
        // One compile may be all that is needed.
        let is_first = self.requests.fetch_add(1, Ordering::Relaxed) == 0;
        if is_first
            || javac.time < DEFAULT_TIME
            || !compile.has_plain_flags()
            || is_disabled("compile-server")
        {
            return None;
        }
        let idle = self.idle().pop();
        let mut server = idle.or_else(|| CompileServer::start(runner, javac).ok())?;
        let (status, text) = server.compile(runner, compile).ok()?;
        if empty(server.folder.path()).is_ok() && server.compiles < MAX_COMPILES {
            self.idle().push(server);
        }
        (!text.contains(LIBRARIES)).then_some(ToolOutput {
            exit: Exit::Code(status.into()),
            text,
            time: javac.time,
        })
    }

    fn idle(&self) -> MutexGuard<'_, Vec<CompileServer>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl CompileServer {
    fn start(runner: &Runner, javac: &Tool) -> io::Result<Self> {
        let java = Tool {
            path: javac.path.with_file_name("java"),
            time: TIME_OF_ONE * MAX_COMPILES,
            ..javac.clone()
        };
        let (runner, (sender, started)) = (runner.clone(), mpsc::channel());
        std::thread::Builder::new().spawn(move || {
            let (lifeline, dropped) = mpsc::channel();
            sender.send(Self::spawn(&runner, &java, lifeline)).ok();
            drop(runner);
            dropped.recv().ok();
        })?;
        started.recv().map_err(io::Error::other)?
    }

    fn spawn(runner: &Runner, java: &Tool, lifeline: mpsc::Sender<()>) -> io::Result<Self> {
        let folder = runner.sandbox().folder()?;
        folder.write(SOURCE, include_bytes!("assets/CompileServer.java"))?;
        let ((input, requests), (answers, output)) = (io::pipe()?, io::pipe()?);
        rustix::io::ioctl_fionbio(&answers, true)?;
        let errors = File::create("/dev/null")?;
        let wiring = Wiring {
            stdio: [input.as_fd(), output.as_fd(), errors.as_fd()],
            terminal: None,
            shared: None,
        };
        let flags = Jdk::compile_flags(&[]);
        let for_machine = flags.iter().filter_map(|flag| flag.strip_prefix("-J"));
        let args = Vec::from_iter(for_machine.chain([SOURCE]));
        Ok(Self {
            process: runner
                .sandbox()
                .spawn(&java.command(&folder, &args), &wiring)?,
            requests,
            answers,
            folder,
            compiles: 0,
            _lifeline: lifeline,
        })
    }

    /// Returns javac's status, which says that the sources are right or wrong, and its words.
    fn compile(&mut self, runner: &Runner, compile: &Compile) -> io::Result<(u8, String)> {
        copy(
            &compile.folder.path().join(PRODUCTS),
            &self.folder,
            PRODUCTS,
        )?;
        let mut class_path = compile.class_path.to_vec();
        for (at, path) in class_path.iter_mut().enumerate() {
            let mut system = runner.sandbox().system_folders().iter();
            if !system.any(|folder| path.starts_with(folder)) {
                let name = format!(
                    "{LIBRARIES}/{at}{}",
                    if path.is_dir() { "" } else { ".jar" }
                );
                copy(path, &self.folder, &name)?;
                *path = name.into();
            }
        }
        let mut arguments = compile.arguments(&class_path);
        arguments.retain(|argument| !argument.starts_with("-J"));
        self.folder
            .write("arguments", arguments.join("\0").as_bytes())?;
        self.compiles += 1;
        let status = self.ask()?;
        let said = self
            .folder
            .read("said")
            .filter(|said| status <= 1 && said.len() < 64 * 1024);
        let said = said.ok_or(io::ErrorKind::InvalidData)?;
        if status == 0 {
            copy(&self.folder.path().join(CLASSES), compile.folder, CLASSES)?;
        }
        Ok((status, String::from_utf8_lossy(&said).into_owned()))
    }

    fn ask(&mut self) -> io::Result<u8> {
        let deadline = self.process.exact_cpu() + TIME_OF_ONE;
        self.process.forgive_idleness();
        self.requests.write_all(&[0])?;
        loop {
            let watched = [(self.answers.as_fd(), PollFlags::IN)];
            let has_ended = matches!(
                self.process.next_event(&watched, Duration::MAX)?,
                ProcessEvent::Ended(_)
            );
            let mut answer = [0; 2];
            match self.answers.read(&mut answer) {
                Ok(1) if !has_ended => return Ok(answer[0]),
                Err(error)
                    if error.kind() == io::ErrorKind::WouldBlock
                        && !has_ended
                        && self.process.cpu() < deadline => {}
                _ => return Err(io::ErrorKind::BrokenPipe.into()),
            }
        }
    }
}

/// Copies a file, or the files under a folder.
fn copy(from: &Path, to: &Folder, name: &str) -> io::Result<()> {
    for entry in walkdir::WalkDir::new(from) {
        let entry = entry?;
        let inner = entry.path().strip_prefix(from).ok().and_then(Path::to_str);
        let inner = inner.ok_or(io::ErrorKind::InvalidFilename)?;
        if entry.file_type().is_file() {
            to.write(
                format!("{name}/{inner}").trim_end_matches('/'),
                &fs::read(entry.path())?,
            )?;
        }
    }
    Ok(())
}

fn empty(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path))?;
    }
    Ok(())
}
