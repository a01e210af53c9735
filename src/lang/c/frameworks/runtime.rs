//! The part of a test program that is the same for everyone: the framework, and our listener.

use std::sync::Arc;
use std::time::Duration;

use super::FrameworkKind;
use crate::lang::c::{CPP, Dialect, includes};
use crate::lang::frameworks::{Framework, TESTS_FOLDER, unavailable};
use crate::lang::tool::{Tool, lay_out};
use crate::lang::{Toolchains, diagnostics};
use crate::model::atomic_file;
use crate::model::error::{Error, Result};
use crate::model::launch::Files;
use crate::model::messages::message;
use crate::model::source::name_of;

macro_rules! asset {
    ($name:literal) => {
        ($name, include_str!(concat!("../assets/frameworks/", $name)))
    };
}

/// Catch2 alone takes twenty seconds on a slow machine.
const FRAMEWORK_TIME: Duration = Duration::from_secs(180);

pub const HEADERS: [(&str, &str); 2] = [asset!("channel.h"), asset!("asserts.h")];

pub struct FrameworkObjects {
    pub objects: Vec<Arc<[u8]>>,
    pub libraries: &'static [&'static str],
}

/// `flags` are those of the tests, some of which configure a framework.
pub fn runtime(
    kind: FrameworkKind,
    tools: &Toolchains,
    dialect: &Dialect,
    files: &Files,
    flags: &[String],
) -> Result<FrameworkObjects> {
    let copy = |name: &str| {
        let (path, _) = files.iter().find(|(path, _)| name_of(path) == name)?;
        Some(format!("\"{TESTS_FOLDER}{path}\""))
    };
    let includes = |is_it: &dyn Fn(&str) -> bool| {
        let mut texts = files
            .iter()
            .map(|(_, content)| String::from_utf8_lossy(content));
        texts.any(|text| text.lines().filter_map(includes::named_in_line).any(is_it))
    };
    let system = |header: &str| Some(format!("<{header}>"));
    let (listener, framework, libraries): (_, _, &[&str]) = match kind {
        FrameworkKind::Assert => (asset!("asserts.c"), system(""), &[]),
        FrameworkKind::Unity => (asset!("unity.c"), copy("unity.c"), &[]),
        FrameworkKind::GoogleTest if includes(&|name| name == "gmock.h") => (
            asset!("googletest.cpp"),
            system("gmock/gmock.h"),
            &["-lgmock", "-lgtest", "-pthread"],
        ),
        FrameworkKind::GoogleTest => (
            asset!("googletest.cpp"),
            system("gtest/gtest.h"),
            &["-lgtest", "-pthread"],
        ),
        FrameworkKind::Catch2 => match copy("catch_amalgamated.cpp").or(copy("catch.hpp")) {
            None if includes(&|name| name.starts_with("catch_")) => (
                asset!("catch2.cpp"),
                system("catch2/catch_all.hpp"),
                &["-lCatch2"],
            ),
            copy => (
                asset!("catch2.cpp"),
                copy.or(system("catch2/catch.hpp")),
                &[],
            ),
        },
    };
    let framework =
        framework.ok_or_else(|| Error::spec("tests", message!("spec-unity-missing")))?;
    let mut own = files.clone();
    own.retain(|(path, _)| kind.owns(path));
    let is_cpp = listener.0.ends_with("cpp");
    let configures = |flag: &&String| {
        flag.starts_with("-DUNITY")
            || flag.starts_with("-DCATCH")
            || flag.starts_with("-D_GLIBCXX")
            || (is_cpp && flag.starts_with("-std="))
    };
    let mut flags: Vec<_> = flags.iter().filter(configures).cloned().collect();
    flags.push(format!("-DBAREME_FRAMEWORK={framework}"));
    let compile = |source, flags, own| match object(tools, dialect, source, flags, own)? {
        Ok(object) => Ok(object),
        Err(cause) => Err(unavailable(&kind, files, &cause)),
    };
    Ok(FrameworkObjects {
        objects: vec![
            compile(listener, &flags[..], &own)?,
            compile(asset!("channel.c"), &[], &Files::new())?,
        ],
        libraries,
    })
}

/// Catch2 takes many seconds to compile, so objects are kept from one call of the grader to the next.
fn object(
    tools: &Toolchains,
    dialect: &Dialect,
    (name, source): (&str, &str),
    flags: &[String],
    framework: &Files,
) -> Result<Result<Arc<[u8]>, String>> {
    let compiler = tools.c(dialect)?;
    let system = ["/usr", "/usr/local"].map(|root| {
        ["gtest", "catch2"].map(|name| {
            std::fs::metadata(format!("{root}/include/{name}"))
                .and_then(|folder| folder.modified())
                .ok()
        })
    });
    let mut hasher = blake3::Hasher::new();
    hasher.update(
        format!(
            "{:?}",
            (
                compiler.tool.identity(&compiler.version),
                system,
                HEADERS,
                source,
                flags
            )
        )
        .as_bytes(),
    );
    for (path, content) in framework {
        hasher.update(path.as_bytes()).update(content);
    }
    let key = hasher.finalize().to_hex().to_string();
    let kept = tools
        .cache
        .as_ref()
        .map(|cache| cache.join(format!("objects/{key}.o")));
    let mut cause = String::new();
    tools.proved_once(&key, || {
        let mut content = kept.as_ref().and_then(|path| std::fs::read(path).ok());
        if content.is_none() {
            let mut files: Files = framework
                .iter()
                .map(|(path, content)| (format!("{TESTS_FOLDER}{path}"), content.clone()))
                .collect();
            files.extend(
                HEADERS
                    .iter()
                    .chain([&(name, source)])
                    .map(|(name, text)| ((*name).to_owned(), text.as_bytes().into())),
            );
            let folder = lay_out(tools.sandbox(), &files, &Files::new())?;
            let language = if name.ends_with("cpp") { "c++" } else { "c" };
            let args = [
                "-w",
                "-pipe",
                "-fno-builtin",
                "-c",
                "-o",
                "object",
                "-x",
                language,
                name,
            ]
            .map(str::to_owned);
            let tool = Tool {
                time: FRAMEWORK_TIME,
                reserves_memory: true,
                ..compiler.tool.clone()
            };
            let output = tool.run(tools.sandbox(), &folder, &[flags, &args].concat())?;
            cause = diagnostics::first_error(&output.text).to_owned();
            content = if output.succeeded() {
                folder.read("object")
            } else {
                None
            };
            if let Some((path, content)) = kept.as_ref().zip(content.as_ref()) {
                atomic_file::replace(path, content).ok();
            }
        }
        tools
            .shared_objects()
            .extend(content.map(|content| (key.clone(), content.into())));
        Ok(true)
    })?;
    Ok(tools.shared_objects().get(&key).cloned().ok_or(cause))
}

/// Whether the system has a framework's header. `None` for one that never comes from the system.
pub fn probe(kind: FrameworkKind, tools: &Toolchains) -> Option<Result<()>> {
    let headers: &[&str] = match kind {
        FrameworkKind::GoogleTest => &["gtest/gtest.h"],
        FrameworkKind::Catch2 => &["catch2/catch.hpp", "catch2/catch_all.hpp"],
        FrameworkKind::Unity | FrameworkKind::Assert => return None,
    };
    let tests: Vec<_> = headers
        .iter()
        .map(|header| format!("!__has_include(<{header}>)"))
        .collect();
    let source = format!(
        "#if {}\n#error {}: not found\n#endif\n",
        tests.join(" && "),
        headers[0]
    );
    let probe = || {
        let folder = lay_out(
            tools.sandbox(),
            &vec![("a.cpp".to_owned(), source.as_bytes().into())],
            &Files::new(),
        )?;
        let output = tools
            .c(&CPP)?
            .tool
            .run(tools.sandbox(), &folder, &["-E", "a.cpp"])?;
        let absent = |_| unavailable(&kind, &Files::new(), &format!("<{}>", headers[0]));
        output.into_result().map(drop).map_err(absent)
    };
    Some(probe())
}
