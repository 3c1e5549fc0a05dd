// Made by `cardhall schema --language typescript`. Change the Python types, not this.

export type ErrorCode =
  | "bad_message"
  | "hello_first"
  | "bad_token"
  | "unknown_game"
  | "bad_options"
  | "no_such_room"
  | "room_full"
  | "not_seated"
  | "stale_prompt"
  | "illegal_move"
  | "forbidden"
  | "rate_limited"
  | "unavailable"
  | "server_error";

export type Command =
  | HelloCommand
  | PingCommand
  | CreateCommand
  | JoinCommand
  | ReadyCommand
  | AddBotCommand
  | RemoveBotCommand
  | MoveCommand
  | ChatCommand
  | LeaveCommand;

export type Message =
  | WelcomeMessage
  | EventsMessage
  | SnapshotMessage
  | OkMessage
  | ErrorMessage
  | DetachedMessage
  | ByeMessage;

export type RoomEvent =
  | PlayerJoined
  | PlayerLeft
  | PlayerReady
  | Presence
  | ReadyClock
  | WaitingFor
  | TimedOut
  | RoundOver
  | Chat
  | RoomClosed
  | RoundStart
  | ViewChanged;

export interface Games {
  "bluff": {
    options: BluffOptions;
    view: BluffView;
    moves: BluffPlay | Pass | BluffObject | BluffAccept;
    events: BluffPlayed | BluffAccepted | Passed | BluffObjected | BluffBroomed;
    prompts: BluffYourTurn | BluffObjectNow;
  };
  "paodekuai": {
    options: PaoDeKuaiOptions;
    view: ClimbingView;
    moves: ClimbingPlay | Pass;
    events: ClimbingPlayed | Passed | ClimbingTrickWon;
    prompts: ClimbingYourTurn;
  };
  "doudizhu": {
    options: DouDizhuOptions;
    view: DouDizhuView;
    moves: DouDizhuBid | ClimbingPlay | Pass;
    events: DouDizhuBidMade | DouDizhuLandlord | ClimbingPlayed | Passed | ClimbingTrickWon;
    prompts: ClimbingYourTurn;
  };
}

export interface HelloCommand {
  t: "hello";
  id?: number | null;
  name?: string;
  token?: string;
}

export interface PingCommand {
  t: "ping";
  id?: number | null;
}

export interface CreateCommand {
  t: "create";
  id?: number | null;
  game: string;
  options?: Record<string, unknown>;
  private?: boolean;
  deal?: Record<string, unknown> | null;
  key?: string | number;
}

export interface JoinCommand {
  t: "join";
  id?: number | null;
  room?: string;
  game?: string;
  ready?: boolean;
  watch?: boolean;
  since?: number | null;
  epoch?: number | null;
}

export interface ReadyCommand {
  t: "ready";
  id?: number | null;
  room: string;
  ready?: boolean;
  entropy?: string;
  round?: number | null;
}

export interface AddBotCommand {
  t: "add_bot";
  id?: number | null;
  room: string;
  seat?: number | null;
  level?: string;
}

export interface RemoveBotCommand {
  t: "remove_bot";
  id?: number | null;
  room: string;
  seat?: number | null;
}

export interface MoveCommand {
  t: "move";
  id?: number | null;
  room: string;
  prompt: number;
  move: Record<string, unknown>;
}

export interface ChatCommand {
  t: "chat";
  id?: number | null;
  room: string;
  text: string;
  key?: string | number;
}

export interface LeaveCommand {
  t: "leave";
  id?: number | null;
  room: string;
}

export interface WelcomeMessage {
  t: "welcome";
  id?: number | null;
  player: string;
  name: string;
  token: string;
  version: number;
  now_ms: number;
  rooms: readonly string[];
}

/** One step of a room, as one member may see it. */
export interface EventsMessage {
  t: "events";
  id?: number | null;
  room: string;
  seq: number;
  epoch: number;
  events: readonly unknown[];
}

/** The room as one member sees it after step `seq`. */
export interface SnapshotMessage {
  t: "snapshot";
  id?: number | null;
  room: string;
  seq: number;
  epoch: number;
  game: string;
  options: unknown;
  private: boolean;
  stacked: boolean;
  closed: boolean;
  round: number;
  status: string;
  seat: number | null;
  seats: readonly (Seated | null)[];
  view: unknown;
  prompt: unknown;
  waiting_for: WaitingFor | null;
  ready_deadline_ms: number | null;
  commitment: string;
  started: RoundStart | null;
  last_round: RoundOver | null;
}

/** `left` marks a player who has gone, and whose round a bot is playing out. */
export interface Seated {
  player: string;
  name: string;
  bot: boolean;
  ready: boolean;
  connected: boolean;
  autoplay: boolean;
  score: number;
  left: boolean;
}

export interface WaitingFor {
  t: "waiting_for";
  seats: readonly number[];
  deadline_ms: number | null;
}

export interface RoundStart {
  t: "round_start";
  round: number;
  pool: string;
  hand: readonly string[] | null;
  counts: readonly number[];
  entropy: readonly string[];
  stacked: boolean;
  first: number;
  deck_size: number;
}

export interface RoundOver {
  t: "round_over";
  round: number;
  pool: string;
  reason: string;
  players: readonly string[];
  winners: readonly number[];
  left: readonly number[];
  scores: readonly number[];
  totals: readonly number[];
  secret: string | null;
  hands: readonly (readonly string[])[] | null;
  next_commitment: string;
}

/** Which fields are there depends on the command. */
export interface OkMessage {
  t: "ok";
  id?: number | null;
  room?: string;
  now_ms?: number;
  duplicate?: boolean;
  seq?: number;
  seat?: number | null;
  prompt?: unknown;
  waiting_for?: WaitingFor | null;
}

export interface ErrorMessage {
  t: "error";
  id?: number | null;
  code: string;
  message: string;
  reason?: string | null;
  retry_after_ms?: number | null;
}

export interface DetachedMessage {
  t: "detached";
  id?: number | null;
  room: string;
  code: string;
}

export interface ByeMessage {
  t: "bye";
  id?: number | null;
  code: string;
  message: string;
  retry: boolean;
  retry_after_ms?: number | null;
}

export interface PlayerJoined {
  t: "player_joined";
  seat: number;
  player: string;
  name: string;
  bot: boolean;
}

/** With `plays_on`, a bot plays the round out, and the seat is free after `round_over`. */
export interface PlayerLeft {
  t: "player_left";
  seat: number;
  plays_on: boolean;
}

export interface PlayerReady {
  t: "player_ready";
  seat: number;
  ready: boolean;
}

export interface Presence {
  t: "presence";
  seat: number;
  connected: boolean;
  autoplay: boolean;
}

/** When seats that are still unready will count as leaving; None when that clock stops. */
export interface ReadyClock {
  t: "ready_clock";
  deadline_ms: number | null;
}

export interface TimedOut {
  t: "timed_out";
  seat: number;
}

export interface Chat {
  t: "chat";
  seat: number;
  text: string;
}

export interface RoomClosed {
  t: "room_closed";
  reason: string;
}

/** The member's whole view, in a game whose events the SDKs can't fold. */
export interface ViewChanged {
  t: "view";
  view: Record<string, unknown>;
}

/** `seat` and `hand`, as dealt, are the caller's. `cards` is the whole pool, once revealed. */
export interface Round {
  room: string;
  round: number;
  pool: string;
  started_ms: number;
  ended_ms: number | null;
  players: readonly string[];
  names: readonly string[];
  result: RoundOver | null;
  commitment: string;
  entropy: readonly string[];
  stacked: boolean;
  counts: readonly number[];
  seat: number | null;
  hand: readonly string[] | null;
  cards: readonly string[] | null;
  secret: string | null;
}

/** What one member sees of a round. The server and the clients fold it with the same code. */
export interface View {
  seat: number | null;
  hand: readonly string[] | null;
  counts: readonly number[];
  phase: string;
  turn: number | null;
}

/** The seat is to play, on the turn clock. */
export interface YourTurn {
  t: "your_turn";
  to: readonly number[];
  moves: readonly string[];
  default: unknown;
  prompt: number;
  deadline_ms: number | null;
  timeout_ms: number | null;
}

/** The seats may object to another's play, on the objection clock. */
export interface ObjectNow {
  t: "object_now";
  to: readonly number[];
  moves: readonly string[];
  default: unknown;
  prompt: number;
  deadline_ms: number | null;
  timeout_ms: number | null;
}

export interface BluffOptions {
  /** Players at the table */
  seats: number;
  /** Seconds for a turn; 0 for no clock */
  turn_seconds: number;
  /** Seconds to object; 0 for no clock */
  object_seconds: number;
  /** Seconds to get ready; 0 for no clock */
  ready_seconds: number;
  /** Seconds that a bot thinks, roughly */
  bot_seconds: number;
  /** Rounds; 0 for no end */
  rounds: number;
  /** Leaving ends the round, or a bot plays on */
  on_leave: "bot" | "end";
  /** Show the hands and the shuffle afterwards */
  reveal: boolean;
  /** Decks of cards */
  decks: number;
  /** Claims stay the same, or rise from ace */
  claims: "ascending" | "same";
  /** Plays after which the fewest cards win */
  max_turns: number;
}

/** While objections are open, `turn` is the seat that follows if all accept. */
export interface BluffView {
  seat: number | null;
  hand: readonly string[] | null;
  counts: readonly number[];
  phase: string;
  turn: number | null;
  decks: number;
  claims: string;
  claim: string | null;
  pile: number;
  broomed: number;
  plays: number;
  last_play: LastPlay | null;
  accepted: readonly number[];
  passed: readonly number[];
}

export interface LastPlay {
  seat: number;
  count: number;
}

export interface BluffPlay {
  t: "play";
  cards: readonly string[];
  claim?: string | number | null;
}

export interface Pass {
  t: "pass";
}

export interface BluffObject {
  t: "object";
}

export interface BluffAccept {
  t: "accept";
}

export interface BluffPlayed {
  t: "played";
  seat: number;
  count: number;
  claim: string;
  pile: number;
  cards?: readonly string[];
}

export interface BluffAccepted {
  t: "accepted";
  seat: number;
}

export interface Passed {
  t: "passed";
  seat: number;
}

export interface BluffObjected {
  t: "objected";
  seat: number;
  against: number;
  cards: readonly string[];
  bluff: boolean;
  loser: number;
  count: number;
  taken?: readonly string[];
}

export interface BluffBroomed {
  t: "broomed";
  count: number;
}

export interface BluffYourTurn {
  t: "your_turn";
  to: readonly number[];
  moves: readonly string[];
  default: BluffPlay | Pass;
  prompt: number;
  deadline_ms: number | null;
  timeout_ms: number | null;
  claim: string | null;
}

export interface BluffObjectNow {
  t: "object_now";
  to: readonly number[];
  moves: readonly string[];
  default: BluffAccept;
  prompt: number;
  deadline_ms: number | null;
  timeout_ms: number | null;
  seat: number;
  count: number;
  claim: string;
}

export interface PaoDeKuaiOptions {
  /** Players at the table */
  seats: number;
  /** Seconds for a turn; 0 for no clock */
  turn_seconds: number;
  /** Seconds to object; 0 for no clock */
  object_seconds: number;
  /** Seconds to get ready; 0 for no clock */
  ready_seconds: number;
  /** Seconds that a bot thinks, roughly */
  bot_seconds: number;
  /** Rounds; 0 for no end */
  rounds: number;
  /** Leaving ends the round, or a bot plays on */
  on_leave: "bot" | "end";
  /** Show the hands and the shuffle afterwards */
  reveal: boolean;
  /** Cards in a hand */
  hand_size: number;
}

/** `trick` has, for each seat, its last play in this trick: empty for a pass, None for none. */
export interface ClimbingView {
  seat: number | null;
  hand: readonly string[] | null;
  counts: readonly number[];
  phase: string;
  turn: number | null;
  to_beat: ToBeat | null;
  trick: readonly (readonly string[] | null)[];
  played: readonly (readonly string[])[];
}

export interface ToBeat {
  seat: number;
  cards: readonly string[];
  combo: string;
}

export interface ClimbingPlay {
  t: "play";
  cards: readonly string[];
}

export interface ClimbingPlayed {
  t: "played";
  seat: number;
  cards: readonly string[];
  combo: string;
}

export interface ClimbingTrickWon {
  t: "trick_won";
  seat: number;
}

export interface ClimbingYourTurn {
  t: "your_turn";
  to: readonly number[];
  moves: readonly string[];
  default: ClimbingPlay | Pass;
  prompt: number;
  deadline_ms: number | null;
  timeout_ms: number | null;
  to_beat: readonly string[] | null;
  hints: readonly (readonly string[])[];
}

export interface DouDizhuOptions {
  /** Players at the table */
  seats: number;
  /** Seconds for a turn; 0 for no clock */
  turn_seconds: number;
  /** Seconds to object; 0 for no clock */
  object_seconds: number;
  /** Seconds to get ready; 0 for no clock */
  ready_seconds: number;
  /** Seconds that a bot thinks, roughly */
  bot_seconds: number;
  /** Rounds; 0 for no end */
  rounds: number;
  /** Leaving ends the round, or a bot plays on */
  on_leave: "bot" | "end";
  /** Show the hands and the shuffle afterwards */
  reveal: boolean;
}

/** `bid` is the highest so far, and `calls` each seat's last: 0 for a pass, None for none yet. */
export interface DouDizhuView {
  seat: number | null;
  hand: readonly string[] | null;
  counts: readonly number[];
  phase: string;
  turn: number | null;
  to_beat: ToBeat | null;
  trick: readonly (readonly string[] | null)[];
  played: readonly (readonly string[])[];
  bid: number;
  calls: readonly (number | null)[];
  landlord: number | null;
  kitty: readonly string[];
  turns: readonly (readonly string[])[];
  bombs: number;
}

export interface DouDizhuBid {
  t: "bid";
  points: number;
}

export interface DouDizhuBidMade {
  t: "bid";
  seat: number;
  points: number;
}

export interface DouDizhuLandlord {
  t: "landlord";
  seat: number;
  points: number;
  kitty: readonly string[];
}
