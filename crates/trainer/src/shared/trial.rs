use std::{collections::BTreeMap, sync::Mutex};
use tsugi_core::Configuration;
use tsugi_extract::{matching, models::features::*};
use super::{Labelled, network, tally::Tally};
static NOW: Mutex<String> = Mutex::new(String::new());
fn get(name: &str) -> Option<String> {
    NOW.lock().unwrap().split(',').filter_map(|kv| kv.split_once('=')).filter(|kv| kv.0 == name).last().map(|kv| kv.1.to_owned())
}
pub fn knob(name: &str, default: f32) -> f32 { get(name).map_or(default, |v| v.parse().unwrap()) }
pub fn is_off(name: &str) -> bool { NOW.lock().unwrap().split(',').any(|w| w.strip_prefix('-') == Some(name)) }
pub fn run(data: &Labelled, folds: &[usize]) {
    if let Ok(path) = std::env::var("DUMP") {
        use std::io::Write;
        let mut out = std::io::BufWriter::new(std::fs::File::create(path).unwrap());
        for (e, fold) in data.examples.iter().zip(folds) {
            let f = Features::new(&e.evidence, e.is_occurrence);
            let inputs: Vec<_> = f.inputs.iter().map(|i| (i.scope.index(), i.key, i.value)).collect();
            let label: Vec<_> = e.label.0.iter().map(|a| (a.links.0, a.quasi)).collect();
            writeln!(out, "{}", serde_json::json!([&*e.list, fold, label, f.possible, inputs])).unwrap();
        }
    }
    let Ok(trials) = std::env::var("TRIAL") else { return };
    let base = std::env::var("BASE").unwrap_or_default();
    for trial in trials.split(';') {
        *NOW.lock().unwrap() = format!("{base},{trial}");
        let mut outs = Vec::new();
        let mut rows = 0;
        for fold in 0..knob("FOLDS", 5.0) as usize {
            let training: Vec<_> = data.examples.iter().zip(folds).filter(|e| *e.1 != fold && !is_off(&e.0.list) && (e.0.group >> 20) % 100 < knob("PART", 100.0) as u64).map(|e| e.0).collect();
            let nets: Vec<_> = (0..knob("ENS", 1.0) as usize).map(|seed| { if seed > 0 { *NOW.lock().unwrap() += &format!(",SEED={}", seed + 1 + 10 * fold); } network::fit(&training, &data.free[..(knob("FREE", 0.0) as usize).min(data.free.len())]) }).collect();
            rows = nets[0].keys.len();
            for (e, _) in data.examples.iter().zip(folds).filter(|e| *e.1 == fold) {
                for (bare, ev) in [&e.evidence].into_iter().chain(e.unsupported.iter().filter(|_| !e.is_occurrence)).enumerate() {
                    let ds: Vec<_> = nets.iter().map(|n| n.distribution(ev)).collect();
                    let mut m = [0.0; 16];
                    let mut p = 1e-3;
                    for d in &ds { for (a, b) in m.iter_mut().zip(d.marginals()) { *a += b / ds.len() as f64 } p += e.gold.iter().map(|&g| d.probability(g)).sum::<f64>() / ds.len() as f64; }
                    let tag = if e.is_occurrence || e.list.starts_with("every") || e.unsupported.is_none() && !e.list.starts_with("mined") { "" } else if e.unsupported.is_none() { "0" } else if bare == 1 { "-" } else { "+" };
                    if bare == 0 || tag == "-" { outs.push((format!("{}{tag}", &e.list[..4]), e, m, -p.ln())); }
                }
            }
        }
        for (a, b) in if knob("TH", 0.0) > 0.0 { vec![(0.4, 0.32), (0.33, 0.26), (0.36, 0.22), (0.46, 0.38)] } else { vec![(0.4, 0.3)] } {
            let mut sums = BTreeMap::<&str, (Tally, Tally, f64, f64)>::new();
            for (name, e, m, loss) in &outs {
                let answer = matching::best(&std::array::from_fn(|l| (m[l] - if l == 0 { a } else { b }) as f32));
                let s = sums.entry(name).or_default();
                *s = (s.0 + Tally::new(&e.label, answer, Configuration(!0)), s.1 + Tally::new(&e.label, answer, Configuration(!1)), s.2 + loss, s.3 + 1.0);
            }
            for (name, s) in sums { print!("{name} {:.3} {:.3} L{:.3} | ", s.0.score().f1, s.1.score().f1, s.2 / s.3); }
            println!("{rows} {trial}");
        }
    }
    std::process::exit(0);
}
