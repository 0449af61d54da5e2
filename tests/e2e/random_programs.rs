//! Random programs, saved at random ticks. `TIDELOCK_FUZZ=N` tries N times as many.

use tidelock_sim::Random;

use crate::support::fuzz_scale;
use crate::trial::Trial;

/// In the forms below, `E` is an expression, `C` a condition and `B` a block, all of whose variables are numbers. `V` is
/// a variable and `N` a new one, which is in scope from the next `!` on.
const EXPRESSIONS: &[&str] = &[
    "w(E)",
    "w(E)",
    "((E + E) % 97)",
    "(E * w(E) % 89)",
    "(7 - E)",
    "(-(E))",
    "(E // 2)",
    "(C and E or E)",
    "(if C then E else E)",
    "sum(E, two(E))",
    "sum(two(E), E, ...)",
    "select('#', E, two(E))",
    "select(-1, E, ...)",
    "sum(unpack({ E, E, two(E) }))",
    "sum(unpack({ E, ... }))",
    "({ a = E, [key(E)] = E, E }).a",
    "#(E .. 'x' .. E .. E)",
    "#`{ E }-{ E }`",
    "math.max(E, E, E)",
    "math.abs(E)",
    "bit32.band(E, 15)",
    "vector.create(E, E, 1).y",
    "box:add(E, E)",
    "box[key(E)]",
    "(function(N, ...)! B return E end)(E, E)",
    "(select(2, pcall(function(...) B return E end, E)))",
    "(select(2, xpcall(function(...) B error({ E }) end, function(e) return e[1] end)))",
    "held()",
];

const CONDITIONS: &[&str] =
    &["E < E", "E >= V", "E == 3", "E ~= E", "not (C)", "(C and C)", "(C or C)", "w(nil) == nil"];

const STATEMENTS: &[&str] = &[
    "local N = E!",
    "local N, N = two(E)!",
    "V = E",
    "V = E",
    "V += E % 5",
    "V, box.a, V = E, two(E)",
    "box[key(E)] = E",
    "print(V, E)",
    "print(V, V, V)",
    "w()",
    "if C then B elseif C then B else B end",
    "for N = 1, E % 3 do! B end",
    "for N = 2, 1, w(-1) do! B if C then break end B end",
    "for N, N in ipairs({ E, E }) do! B end",
    "for _, N in pairs({ x = E, y = E }) do! if C then continue end B end",
    "for N, N in steps(E % 3) do! B end",
    "for _, N in { E, z = E } do! held = function() V = V + 1 return V end B end",
    "do local turns = 0 while w(turns) < 2 and C do turns += 1 B end end",
    "do local turns = 0 repeat local N = E! turns += 1 B until turns > 1 or C end",
    "do local N = E! held = function() V = V % 50 + 1 return V + V end B end",
    "task.spawn(function(N, ...)! B print(V) end, E, E)",
    "do local run = coroutine.wrap(function(...) B return E end) local N = drive(run, E)! print(V) end",
];

/// `w` waits in a task; in a coroutine of `drive` it yields, and `drive` then waits.
const PRELUDE: &str = "
    local function w(...) coroutine.yield('wait') return ... end
    local function two(n) return w(n), n + 1 end
    local function key(n) return n % 2 == 0 and 'a' or 'b' end
    local function sum(...) local all = 0 for _, n in ipairs({ ... }) do all = all + n end return all % 101 end
    local function steps(last) return function(_, n) if w(n) < last then return n + 1, n * 2 end end, nil, 0 end
    local function drive(run, ...) local result = run(...) while result == 'wait' do w() result = run() end return result end
    local box, held, v0 = { a = 1, b = 2 }, function() return 0 end, 0
    function box:add(a, b) self.a = (self.a + w(a) + b) % 83 return self.a end";

struct Writer {
    random: Random,
    text: String,
    scope: Vec<usize>,
    names: usize,
}

impl Writer {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.range(0, choices.len() as i64 - 1) as usize]
    }

    fn block(&mut self, depth: u32) {
        let outer = self.scope.len();
        for _ in 0..self.random.range(1, 2) {
            let form = if depth == 0 { "V = w(V) + 1" } else { self.pick(STATEMENTS) };
            self.write(form, depth.saturating_sub(1));
            self.text += ";\n";
        }
        self.scope.truncate(outer);
    }

    fn write(&mut self, form: &str, depth: u32) {
        let (outer, mut declared) = (self.scope.len(), Vec::new());
        for letter in form.chars() {
            match letter {
                'E' | 'C' => {
                    let is_leaf = depth == 0 || self.random.range(0, 2) == 0;
                    let form = match (letter, is_leaf) {
                        ('E', true) => self.pick(&["V", "V", "w(V)", "3", "box.b"]),
                        ('E', false) => self.pick(EXPRESSIONS),
                        (_, true) => "V < w(V)",
                        (_, false) => self.pick(CONDITIONS),
                    };
                    self.write(form, depth.saturating_sub(1));
                }
                'B' => self.block(depth),
                'V' => {
                    let name = self.pick(&self.scope.clone());
                    self.text += &format!("v{name}");
                }
                'N' => {
                    self.names += 1;
                    declared.push(self.names);
                    self.text += &format!("v{}", self.names);
                }
                '!' => self.scope.append(&mut declared),
                other => self.text.push(other),
            }
            // What follows a function's `end` is outside it.
            if self.text.ends_with(" end)") || self.text.ends_with(" end,") {
                self.scope.truncate(outer);
            }
        }
        if !form.starts_with("local") {
            self.scope.truncate(outer);
        }
    }
}

fn program(seed: u64) -> String {
    let mut writer = Writer { random: Random::new(seed, "program"), text: PRELUDE.into(), scope: vec![0], names: 0 };
    writer.text += "\nevents.on('start', function()\n";
    for _ in 0..8 {
        writer.write("task.spawn(function(N, N, ...)! while true do B B print(V, V) w() end end, 1, 2, 3, 4)\n", 3);
    }
    writer.text + "end)"
}

#[test]
fn random_programs_saved_at_random_ticks_run_as_they_do_straight() {
    for seed in 0..12 * fuzz_scale() {
        let (source, mut random) = (program(seed), Random::new(seed, "ticks"));
        let [mut straight, mut saved] = [(); 2].map(|()| Trial::new(&[("m/init.lua", &source)]));
        let mut printed = 0;
        for round in 0..10 {
            let ticks = random.range(1, 9) as u64;
            let [expected, actual] =
                [&mut straight, &mut saved].map(|game| (game.after(ticks), game.host.state_hash()));
            assert_eq!(actual, expected, "seed {seed}, tick {}:\n{source}", saved.host.current_tick());
            printed += expected.0.len();
            if round % 3 == 0 { _ = saved.again() } else { saved.host.reload().unwrap() }
        }
        assert!(printed > 0, "seed {seed} shows nothing");
    }
}
