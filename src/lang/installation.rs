//! How a platform's machine gets the tools of a language.

use super::{Recipe, command, profiles};

const CMAKE: Installation = Installation {
    test: "command -v cmake",
    packages: &["cmake"],
    installer: None,
};

const PIP: Installation = Installation {
    test: "python3 -m pip --version && python3 -m ensurepip --version",
    packages: &["python3-pip", "python3-venv"],
    installer: None,
};

/// One tool, on Debian or Ubuntu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Installation {
    /// A shell command that succeeds where the tool is there already.
    pub test: &'static str,
    pub packages: &'static [&'static str],
    /// For a tool that the system does not package.
    pub installer: Option<Installer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Installer {
    /// Where a person gets the tool.
    pub address: &'static str,
    /// Shell commands for root, once the packages are there.
    pub script: &'static str,
    /// A container image that has the tool.
    pub image: &'static str,
}

impl Installation {
    /// For a person who lacks the tool.
    pub fn advice(&self) -> String {
        match self.installer {
            Some(installer) => installer.address.to_owned(),
            None => format!("apt install {}", self.packages.join(" ")),
        }
    }
}

impl Recipe {
    /// Its language's tools, and those that its own commands name. One may come twice.
    pub fn installations(&self) -> Vec<Installation> {
        let mut needed = self.language.profile().installation.to_vec();
        for name in self.commands.iter().flat_map(command::programs_of) {
            needed.extend((name == "cmake").then_some(CMAKE));
            for profile in profiles().filter(|profile| profile.is_called_by(name)) {
                needed.extend(profile.installation);
            }
        }
        needed.extend((!self.packages.is_empty()).then_some(PIP));
        needed
    }

    /// A line of shell for root, which puts its packages in an image that may later have no network.
    pub fn installing_packages(&self) -> Option<String> {
        let names = shlex::try_join(self.packages.iter().map(String::as_str)).ok()?;
        (!names.is_empty())
            .then(|| format!("PIP_BREAK_SYSTEM_PACKAGES=1 python3 -m pip install {names}\n"))
    }
}

impl super::Profile {
    fn is_called_by(&self, command: &str) -> bool {
        let is_interpreter = self
            .runtime
            .is_some_and(|runtime| runtime.is_started_by(command));
        is_interpreter || self.commands.contains(&command)
    }
}
