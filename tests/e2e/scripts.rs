//! The cases in `tests/lua`, each played straight, with a save and a load at every tick, and with a reload at every
//! tick.
//!
//! A case is a script, or a folder of mods that load in the order of their names. It prints `passed` at its end. To try
//! one by hand: `tidelock --headless tests/lua/support/check.lua tests/lua/CASE.lua`.

use std::path::PathBuf;

use tidelock::{ActionValue, Host};

use crate::support::{Sandbox, assert_has, paths_in, root};

/// A case that is still going by then has stopped early.
const MOST_TICKS: u64 = 100;
const BUSY_TICKS: u64 = 80;

/// What happens before each tick.
#[derive(Clone, Copy, Debug)]
enum Break {
    None,
    SaveAndLoad,
    Reload,
}

/// The lines printed, and the last `state_hash`.
type Outcome = (Vec<String>, String);

fn lua_path(path: &str) -> PathBuf {
    root().join("tests/lua").join(path)
}

fn play(mods: &[PathBuf], ticks: u64, pause: Break, steer: fn(&mut Host)) -> Outcome {
    let (sandbox, mods) = (Sandbox::new(&[]), Vec::from_iter(mods.iter().map(|path| path.to_str().unwrap())));
    let (mut game, mut lines) = (sandbox.host(&mods), Vec::new());
    loop {
        let problems = game.problems();
        assert!(problems.is_empty(), "with {pause:?}, at tick {}:\n{}", game.host.current_tick(), game.said());
        lines.extend(game.prints());
        if !game.host.is_running() || game.host.current_tick() == ticks {
            return (lines, game.host.state_hash());
        }
        match pause {
            Break::None => {}
            Break::SaveAndLoad => {
                game.host.save("slot").unwrap();
                game = sandbox.load(&mods, "slot");
            }
            Break::Reload => game.host.reload().unwrap(),
        }
        steer(&mut game.host);
        game.host.tick().unwrap();
    }
}

fn play_three_ways(mods: &[PathBuf], ticks: u64, steer: fn(&mut Host)) -> Outcome {
    let straight = play(mods, ticks, Break::None, steer);
    for pause in [Break::SaveAndLoad, Break::Reload] {
        assert_eq!(play(mods, ticks, pause, steer), straight, "with {pause:?}");
    }
    straight
}

fn passes(case: &str) {
    let mut mods = vec![lua_path("support/check.lua")];
    match lua_path(case) {
        folder if folder.is_dir() => mods.extend(paths_in(&folder)),
        file => mods.push(file.with_extension("lua")),
    }
    assert_eq!(play_three_ways(&mods, MOST_TICKS, |_| {}).0, ["passed"]);
}

/// The way that the player walks in a tick, and whether they fire.
fn busy_input(tick: u64) -> ([f32; 2], bool) {
    ([[1.0, 0.0], [0.5, -1.0], [0.0, 0.0]][tick as usize / 9 % 3], tick % 7 < 3)
}

#[test]
fn a_busy_game_is_the_same_with_saves_with_reloads_and_on_any_threads() {
    let (lines, hash) = play_three_ways(&[lua_path("support/busy")], BUSY_TICKS, |host| {
        let (way, fires) = busy_input(host.current_tick() + 1);
        host.set_action("move", ActionValue::Axis2(way));
        host.set_action("fire", ActionValue::Button(fires));
    });
    let text = lines.join("\n");
    for sign in ["knock", "left", "fire", "chase", "wound", "chat", "holes", "night heard", "mode ends\t2"] {
        assert_has(&text, sign);
    }

    let sandbox = Sandbox::new(&[]);
    let input = (1..=BUSY_TICKS).map(|tick| {
        let ([x, y], fires) = busy_input(tick);
        format!("{tick} move {x} {y}\n{tick} fire {}\n", if fires { "on" } else { "off" })
    });
    sandbox.put("input.txt", input.collect::<String>());
    let run = |options: &str| {
        let line = format!("'{}' --input input.txt --report r.json {options}", lua_path("support/busy").display());
        (sandbox.play(&line, BUSY_TICKS), sandbox.hash_in("r.json"))
    };
    for threads in [1, 2, 4] {
        let (run, end) = run(&format!("--threads {threads}"));
        assert_eq!(run.lines(), lines, "on {threads} threads");
        assert_eq!(end, hash, "on {threads} threads");
    }
    assert_ne!(run("--seed 1").1, hash);
}

macro_rules! cases {
    ($($case:ident,)*) => {
        $(
            #[test]
            fn $case() {
                passes(stringify!($case));
            }
        )*

        #[test]
        fn every_case_is_listed() {
            let (paths, listed) = (paths_in(&lua_path("")), ["support", $(stringify!($case)),*]);
            let names = paths.iter().map(|path| path.file_stem().unwrap().to_str().unwrap());
            assert_eq!(Vec::from_iter(names.filter(|name| !listed.contains(name))), [""; 0]);
        }
    };
}

cases! {
    a_change_inside_a_change_queues,
    a_run_ends_with_its_state,
    a_spent_bullet_still_tells_what_it_is,
    a_tick_runs_in_order,
    an_update_sees_what_any_callback_sees,
    bodies_move_by_their_kind,
    characters_walk_jump_and_stop_at_walls,
    children_follow_their_parent,
    classes_update_by_priority,
    components_join_their_class,
    console_variables_are_live,
    contacts_tell_both_bodies_once,
    custom_iterators_keep_their_order,
    delays_round_to_ticks,
    destroyed_entities_stay_dead,
    entities_have_built_in_fields,
    flags_and_parents_overrule_distance,
    globals_change_after_loading,
    goto_continue_ends_a_round,
    handlers_run_at_once,
    impulses_and_forces_push_by_mass,
    keys_come_in_order,
    large_tables_loop_in_order,
    libraries_are_read_only,
    limiters_destroy_the_oldest_first,
    links_point_to_living_entities,
    loops_nest_over_one_table,
    loops_skip_removed_and_added_keys,
    loops_work_in_any_layout,
    lua_51_habits_work,
    masks_leave_phases_out,
    modes_start_and_end_between_ticks,
    named_tasks_replace_each_other,
    near_filters_by_class_and_tag,
    near_lists_the_nearest_first,
    next_sees_the_table_as_it_is,
    numbers_and_strings_convert_as_in_lua,
    numbers_that_are_not_finite_are_refused,
    objects_show_no_address,
    offline_entities_live_on,
    offline_updates_go_round_in_turn,
    overrides_replace_files,
    owners_follow_the_rules,
    patched_components_count_once,
    patches_merge_in_load_order,
    properties_are_copied_for_each_entity,
    queries_see_moves_from_the_next_step,
    random_numbers_keep_to_their_range,
    rays_go_in_batches,
    rays_hit_every_shape,
    require_takes_every_form,
    respawned_entities_return_as_they_began,
    sandbox_hides_the_machine,
    spawners_bring_their_creatures_back,
    spawners_come_from_data_and_levels,
    spawners_wake_fill_and_replace_their_dead,
    states_change_in_order,
    states_replace_callbacks,
    subclasses_inherit_and_override,
    switching_lags_each_way,
    tasks_run_to_their_first_wait,
    tasks_wait_for_events,
    the_local_player_joins_and_possesses,
    time_counts_ticks,
    timers_and_tasks_run_by_age,
    timers_repeat_until_cancelled,
    top_level_code_only_declares,
    triggers_tell_of_entering_and_leaving,
    updates_keep_their_interval,
    updates_may_spawn_and_destroy,
    wraps_go_around_whichever_callback_runs,
}
