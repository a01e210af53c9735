//! What is left of a program's output once a terminal has shown it.

use vte::{Params, Parser, Perform};

/// Drops colours, screen clears and control characters, and applies carriage returns and backspaces.
pub fn as_seen(output: &str) -> String {
    if !output
        .chars()
        .any(|c| is_invisible(c) || (c.is_control() && c != '\n' && c != '\t'))
    {
        return output.to_owned();
    }
    let mut screen = Screen::default();
    Parser::new().advance(&mut screen, output.as_bytes());
    screen.text.extend(screen.line);
    screen.text
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{feff}' | '\u{200b}' | '\u{2060}')
}

#[derive(Default)]
struct Screen {
    text: String,
    line: Vec<char>,
    column: usize,
}

impl Screen {
    fn end_line(&mut self) {
        self.text.extend(self.line.drain(..).chain(['\n']));
        self.column = 0;
    }
}

impl Perform for Screen {
    fn print(&mut self, c: char) {
        if is_invisible(c) || (c.is_control() && c != '\t') {
            return;
        }
        match self.line.get_mut(self.column) {
            Some(cell) => *cell = c,
            None => self.line.push(c),
        }
        self.column += 1;
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\n' | b'\x0b' | b'\x0c' => self.end_line(),
            b'\t' => self.print('\t'),
            b'\r' => self.column = 0,
            b'\x08' => self.column = self.column.saturating_sub(1),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, params: &Params, _: &[u8], _: bool, action: char) {
        let whole_line = params.iter().next() == Some(&[2]);
        match action {
            'K' if whole_line => self.line.fill(' '),
            'K' => self.line.truncate(self.column),
            // A screen clear or a jump of the cursor: what was shown before it still counts.
            'H' | 'f' if !self.line.is_empty() => self.end_line(),
            _ => {}
        }
    }
}
