// The controller sees done, and a node sees a sweep, only if every node gave done in this round.
//
// This is the top module, so the wiring is covered too. The processors may do anything at any
// time. The invariant knows the shape of trees of up to two levels.
//
// With MORTAL, a node that is silent and excused need not give done, and is halted. Any node may be
// killed or excused at any time, but the first child of each lowest stage is never excused.

module signal_tree_proof (
  input  wire              clock,
  input  wire              reset,
  input  wire [`NODES-1:0] gc_answer,
  input  wire [`NODES-1:0] gc_done,
`ifdef MORTAL
  input  wire [`NODES-1:0] gc_kill,
  input  wire [`NODES-1:0] gc_heartbeat,
  input  wire [`NODES-1:0] excuse,
`endif
  output wire              claim,
  output wire              invariant,
  output wire              witness
);

  localparam [2:0] POLL = 1, RETRY = 2, AGREED = 3, SWEEP = 4;

  wire [`NODES-1:0] gc_poll, gc_sweep;
  (* tap = "machine.gc[<NODES>].gc_agent.parent_answered" *) wire [`NODES-1:0] agent_answered;
  (* tap = "machine.gc[<NODES>].gc_agent.parent_released" *) wire [`NODES-1:0] agent_released;
  (* tap = "machine.gc[<NODES>].gc_agent.parent_done" *) wire [`NODES-1:0] agent_done;

`ifdef MORTAL
  localparam [`NODES-1:0] IMMORTAL = `STAGES == 1 ? 1 : (1 << `STAGES - 1) - 1;
  wire [`NODES-1:0] gc_halted, gc_silent, gc_excuse = excuse & ~IMMORTAL;
  ocube_machine machine (.clock, .reset, .gc_poll, .gc_sweep, .gc_answer, .gc_done,
                         .gc_kill, .gc_heartbeat, .gc_excuse, .gc_halted, .gc_silent);

  reg [`NODES-1:0] excused = 0;
  always @(posedge clock) excused <= reset ? 0 : excused | gc_excuse & gc_silent;
  (* tap = "machine.gc[<NODES>].gc_agent.watchdog.excused" *) wire [`NODES-1:0] agent_excused;
  // Those whose replies are held.
  wire [`NODES-1:0] gone = agent_answered & agent_released;
  wire dead_are_halted = (excused & ~gc_silent) == 0 && (gc_silent & ~gc_halted) == 0;
  wire deaths_fit = agent_excused == excused && (excused & IMMORTAL) == 0
      && (gone & ~(excused & agent_done)) == 0;
  wire has_a_death = |gone;
`else
  ocube_machine machine (.clock, .reset, .gc_poll, .gc_sweep, .gc_answer, .gc_done);

  wire [`NODES-1:0] excused = 0, gone = 0;
  wire dead_are_halted = 1, deaths_fit = 1, has_a_death = 1;
`endif

  (* tap = "machine.gc_controller[0].block.phase" *) wire [2:0] phase;
  (* tap = "machine.gc_controller[0].block.poll" *) wire polling;
  (* tap = "machine.gc_controller[0].block.sweep" *) wire sweeping;
  (* tap = "machine.gc_controller[0].block.root_answered" *) wire sees_answered;
  (* tap = "machine.gc_controller[0].block.root_done" *) wire sees_done;

  // A round starts when the controller raises its poll, and what was said before then is forgotten.
  reg was_polling = 0, has_retried = 0;
  reg [`NODES-1:0] had_given_done = 0;
  wire [`NODES-1:0] gave_done = polling && !was_polling ? 0 : had_given_done;

  always @(posedge clock) begin
    was_polling <= polling;
    had_given_done <= gave_done | (gc_poll & gc_answer & gc_done);
    if (phase == RETRY) has_retried <= 1;
    if (reset) {was_polling, had_given_done, has_retried} <= 0;
  end

  wire [`NODES-1:0] is_done = gave_done | excused;
  assign claim = dead_are_halted
      && (&is_done || !(polling && sees_answered && sees_done || |gc_sweep));
  assign witness = has_retried && has_a_death && &(gc_sweep | gone);

  (* tap = "machine.gc_stage[<STAGES>].block.poll" *) wire [`STAGES-1:0] stage_poll;
  (* tap = "machine.gc_stage[<STAGES>].block.sweep" *) wire [`STAGES-1:0] stage_sweep;
  (* tap = "machine.gc_stage[<STAGES>].block.parent_answered" *) wire [`STAGES-1:0] stage_answered;
  (* tap = "machine.gc_stage[<STAGES>].block.parent_released" *) wire [`STAGES-1:0] stage_released;
  (* tap = "machine.gc_stage[<STAGES>].block.parent_done" *) wire [`STAGES-1:0] stage_done;

  // Every stage, the root first, and then every agent.
  localparam MEMBERS = `STAGES + `NODES;
  wire [MEMBERS-1:0] poll = {gc_poll, stage_poll};
  wire [MEMBERS-1:0] sweep = {gc_sweep, stage_sweep};
  wire [MEMBERS-1:0] answered = {agent_answered, stage_answered};
  wire [MEMBERS-1:0] released = {agent_released, stage_released};
  wire [MEMBERS-1:0] done = {agent_done, stage_done};
  // An agent that has answered still holds the command, though its processor no longer sees it.
  wire [MEMBERS-1:0] holds = poll | sweep | {agent_answered, {`STAGES{1'b0}}};
  wire [MEMBERS-1:0] present = ~{gone, {`STAGES{1'b0}}};
  wire is_commanding = polling || sweeping;

  // A command, and then its withdrawal, spreads from the root down. The replies gather upwards.
  wire [MEMBERS-1:0] follows;
  assign follows[0] = 1;
  for (genvar m = 1; m < MEMBERS; m = m + 1) begin : member
    localparam PARENT = m < `STAGES || `STAGES == 1 ? 0 : 1 + (m - `STAGES) % (`STAGES - 1);
    assign follows[m] = is_commanding
        ? (holds[PARENT] || !holds[m])
            && (!answered[PARENT] || answered[m] && (done[m] || !done[PARENT]))
        : (holds[m] || !holds[PARENT]) && (released[m] || !released[PARENT]);
  end

  wire commands_fit = is_commanding
      ? (polling ? sweep : poll) == 0 && (answered & ~holds) == 0
      : (gc_poll | gc_sweep) == 0 && (released & holds & present) == 0;
  wire replies_fit = (answered & released & present) == 0 && &(agent_released | agent_answered)
      && ((gc_poll | gc_sweep) & agent_answered) == 0;
  wire controller_fits = phase <= SWEEP
      && polling == (phase == POLL) && sweeping == (phase == SWEEP);
  wire done_is_fresh = polling ? (agent_answered & agent_done & ~is_done) == 0
      : phase < AGREED || &is_done;
  assign invariant = &(follows | ~present) && commands_fit && replies_fit && controller_fits
      && done_is_fresh && deaths_fit;

endmodule
