extern crate rust_hepia_lib as hepia;

fn main() {
    println!("Upper bound please");
    let bound: usize = hepia::read_int();
    let answer: usize = hepia::gen(1, bound + 2) - 1;
    let mut rounds = 0;
    for _ in 0..100_000 {
        let g: usize = hepia::read_int();
        rounds += 1;
        if g == answer { break; }
        println!("My number is {} than {}.", if answer > g { "greater" } else { "less" }, g);
    }
    println!("{}", if rounds > 10 { "More guesses than I hoped." } else { "Less work than I feared!" });
    println!("Correct, guesses={rounds}");
    println!("Press Enter to quit");
    std::io::stdin().read_line(&mut String::new()).ok();
}
