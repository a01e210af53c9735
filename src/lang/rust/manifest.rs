//! Reads a student's `Cargo.toml` and `Cargo.lock` for the edition and the dependencies. Cargo
//! itself never sees them, since they can make it run anything.

use semver::{Version, VersionReq};
use toml::{Table, Value};

use crate::model::outcome::Fact;
use crate::model::source::{Refusal, Sources, folder_of};

#[derive(Debug)]
pub struct Package {
    pub name: String,
    pub version: String,
    pub edition: String,
    /// The name and the root file of its library, if it has one.
    pub library: Option<(String, String)>,
    pub dependencies: Vec<Dependency>,
}

#[derive(Clone, Debug)]
pub struct Dependency {
    /// What the code calls it.
    pub alias: String,
    pub package: String,
    pub requirement: VersionReq,
    pub locked: Option<Version>,
    pub features: Vec<String>,
    /// The folder that it names, if that is within the submission.
    pub folder: Option<String>,
}

impl Dependency {
    pub fn named(package: &str) -> Self {
        let (alias, package) = (package.replace('-', "_"), package.to_owned());
        Self {
            alias,
            package,
            requirement: VersionReq::STAR,
            locked: None,
            features: Vec::new(),
            folder: None,
        }
    }
}

/// The folders above a path, the nearest first.
fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder_of(path)), |folder| {
        folder.strip_suffix('/').map(folder_of)
    })
}

fn read(sources: &Sources, folder: &str, name: &str) -> Result<Option<Table>, Refusal> {
    let wanted = format!("{folder}{name}");
    let Some((path, content)) = sources
        .files
        .iter()
        .find(|(path, _)| path.eq_ignore_ascii_case(&wanted))
    else {
        return Ok(None);
    };
    let unreadable = |error: toml::de::Error| {
        Fact::BuildFailed
            .at(path, None)
            .with_detail(&format!("{path}: {error}"))
    };
    encoding_rs::UTF_8
        .decode(content)
        .0
        .parse()
        .map(Some)
        .map_err(unreadable)
        .map_err(Refusal::failed)
}

impl Package {
    /// The package that holds a file, if any does.
    pub fn holding(sources: &Sources, file: &str) -> Result<Option<Self>, Refusal> {
        let mut manifests = Vec::new();
        for folder in ancestors(file) {
            manifests
                .extend(read(sources, folder, "Cargo.toml")?.map(|manifest| (folder, manifest)));
        }
        let Some((folder, manifest)) = manifests
            .iter()
            .find(|(_, manifest)| manifest.contains_key("package"))
        else {
            return Ok(None);
        };
        let workspace = manifests
            .iter()
            .find_map(|(folder, manifest)| Some((*folder, manifest.get("workspace")?)));
        let lock = ancestors(file).find_map(|folder| read(sources, folder, "Cargo.lock").ok()?);

        let field = |name: &str| {
            let value = manifest.get("package")?.get(name)?;
            value
                .as_str()
                .or_else(|| workspace?.1.get("package")?.get(name)?.as_str())
                .map(str::to_owned)
        };
        let name = field("name").unwrap_or_default();
        let library_setting = |key: &str| manifest.get("lib")?.get(key)?.as_str();
        let library_root = join(folder, library_setting("path").unwrap_or("src/lib.rs"))
            .filter(|root| sources.content(root).is_some());
        let library = library_root.map(|root| {
            (
                library_setting("name").unwrap_or(&name).replace('-', "_"),
                root,
            )
        });

        let declared = manifest
            .get("dependencies")
            .and_then(Value::as_table)
            .into_iter()
            .flatten();
        let dependencies = declared.map(|(key, value)| {
            let inherited = value.get("workspace").and(workspace);
            let inherited = inherited.and_then(|(folder, workspace)| {
                Some((folder, workspace.get("dependencies")?.get(key)?))
            });
            let (base, value) = inherited.unwrap_or((folder, value));
            dependency(key, value, base, lock.as_ref())
        });
        Ok(Some(Self {
            version: field("version").unwrap_or_default(),
            edition: field("edition").unwrap_or("2015".to_owned()),
            dependencies: dependencies.collect(),
            name,
            library,
        }))
    }
}

fn dependency(key: &str, value: &Value, base: &str, lock: Option<&Table>) -> Dependency {
    let setting = |name| value.get(name).and_then(Value::as_str);
    let package = setting("package").unwrap_or(key);
    let requirement = value
        .as_str()
        .or(setting("version"))
        .and_then(|text| text.parse().ok())
        .unwrap_or(VersionReq::STAR);
    let locked = lock
        .and_then(|lock| lock.get("package")?.as_array())
        .into_iter()
        .flatten();
    let locked = locked.filter(|entry| entry.get("name").and_then(Value::as_str) == Some(package));
    let locked = locked.filter_map(|entry| entry.get("version")?.as_str()?.parse().ok());
    let features = value
        .get("features")
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
        .filter_map(Value::as_str);
    Dependency {
        package: package.to_owned(),
        locked: locked.filter(|version| requirement.matches(version)).max(),
        requirement,
        features: features.map(str::to_owned).collect(),
        folder: setting("path")
            .and_then(|path| join(base, path))
            .map(|folder| folder + "/"),
        ..Dependency::named(key)
    }
}

/// `None` for a path that leaves the submission.
fn join(folder: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    (!relative.starts_with('/')).then(|| parts.join("/"))
}
