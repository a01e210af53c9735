//! A two-exercise assignment that grades in a blink, and ways to pack a class for it.

use std::io::{Cursor, Read, Write};

use assert_cmd::assert::Assert;
use flate2::write::GzEncoder;
use serde_json::Value;

use crate::support::Desk;

pub const SPEC: &str = r#"
version: 1
title: Sums
exercises:
  - id: one
    points: 8
    language: c
    source: one.c
    scenarios:
      - {id: says, dialogue: "one\n"}
  - id: two
    points: 2
    language: c
    source: two.c
    scenarios:
      - {id: says, dialogue: "two\n"}
"#;
pub const ONE: &[u8] = b"#include <stdio.h>\nint main(void) { puts(\"one\"); return 0; }\n";
pub const TWO: &[u8] = b"#include <stdio.h>\nint main(void) { puts(\"two\"); return 0; }\n";
pub const BOTH: Files = &[("TP/one.c", ONE), ("TP/two.c", TWO)];

pub type Files<'a> = &'a [(&'a str, &'a [u8])];

pub fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("spec/assignment.yaml", SPEC);
    desk
}

/// 10, 8, and one to review.
pub fn desk_with_class() -> Desk {
    let desk = desk();
    let class = zip(&[
        (
            "Élève d'Essai_11_assignsubmission_file/tp.tar.gz",
            &gzip(&tar(BOTH)),
        ),
        ("Test Beta_12_assignsubmission_file/one.c", ONE),
        (
            "Test Gamma_13_assignsubmission_file/tp.rar",
            b"Rar!\x1a\x07\x00",
        ),
    ]);
    desk.write("class.zip", class);
    desk
}

pub fn zip(files: Files) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::DEFAULT)
            .unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn unzip(desk: &Desk, name: &str) -> Vec<(String, String)> {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(desk.path(name)).unwrap()).unwrap();
    let count = zip.len();
    let read = |index| {
        let (mut file, mut text) = (zip.by_index(index).unwrap(), String::new());
        file.read_to_string(&mut text).unwrap();
        (file.name().unwrap().into_owned(), text)
    };
    (0..count).map(read).collect()
}

/// A header under any name, even one that the tar crate would refuse to write.
pub fn header(name: &str, kind: tar::EntryType, size: u64) -> tar::Header {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_cksum();
    header
}

pub fn tar(files: Files) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, content) in files {
        tar.append(
            &header(name, tar::EntryType::Regular, content.len() as u64),
            *content,
        )
        .unwrap();
    }
    tar.into_inner().unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[track_caller]
pub fn grade(desk: &Desk, words: &str) -> Assert {
    desk.bareme(&format!("grade spec {words} --out out"))
        .assert()
}

#[track_caller]
pub fn students(desk: &Desk) -> Vec<Value> {
    let results: Value = serde_json::from_str(&desk.read("out/results.json")).unwrap();
    results["students"].as_array().unwrap().clone()
}

/// `id|name|mark` for each student, with `?` for a mark that awaits review.
#[track_caller]
pub fn marks(desk: &Desk) -> Vec<String> {
    let line = |student: &Value| {
        let mark = &student["final"];
        let score = if mark["status"] == "review" {
            "?".to_owned()
        } else {
            mark["score"].to_string()
        };
        format!(
            "{}|{}|{score}",
            student["id"].as_str().unwrap(),
            student["name"].as_str().unwrap()
        )
    };
    students(desk).iter().map(line).collect()
}

pub fn cells(text: &str, separator: u8) -> Vec<Vec<String>> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .from_reader(text.as_bytes());
    reader
        .into_records()
        .map(|record| record.unwrap().iter().map(Into::into).collect())
        .collect()
}
