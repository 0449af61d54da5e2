//! Tests of the simulation, through its public interface.

mod budget;
mod characters;
mod clock;
mod entities;
mod families;
mod fuzz;
mod graph;
mod joints;
mod lag;
mod navigation;
mod offline;
mod physics;
mod ragdolls;
mod records;
mod shapes;
mod support;
mod vicinity;
