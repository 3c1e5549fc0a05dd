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

/** The first command on a socket, which signs in as a new guest or with a token. */
export interface HelloCommand {
  t: "hello";
  id?: number | null;
  name?: string;
  token?: string;
}

/** The command that tests the connection and asks for the server's time. */
export interface PingCommand {
  t: "ping";
  id?: number | null;
}

/** The command that makes a room, without taking a seat in it. */
export interface CreateCommand {
  t: "create";
  id?: number | null;
  game: string;
  options?: Record<string, unknown>;
  private?: boolean;
  deal?: Record<string, unknown> | null;
  key?: string | number;
}

/** The command to sit in, watch or resume a room, or to find a public table of a game. */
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

/** The command that says whether the player is ready, and may add entropy to the shuffle. */
export interface ReadyCommand {
  t: "ready";
  id?: number | null;
  room: string;
  ready?: boolean;
  entropy?: string;
  round?: number | null;
}

/** The command that puts a bot in a free seat, between rounds. */
export interface AddBotCommand {
  t: "add_bot";
  id?: number | null;
  room: string;
  seat?: number | null;
  level?: string;
}

/** The command that removes a bot from its seat, between rounds. */
export interface RemoveBotCommand {
  t: "remove_bot";
  id?: number | null;
  room: string;
  seat?: number | null;
}

/** The command that answers the prompt numbered `prompt` with one of the game's moves. */
export interface MoveCommand {
  t: "move";
  id?: number | null;
  room: string;
  prompt: number;
  move: Record<string, unknown>;
}

/** The command that sends a chat message to the room. */
export interface ChatCommand {
  t: "chat";
  id?: number | null;
  room: string;
  text: string;
  key?: string | number;
}

/** The command that leaves a room, and gives up the player's seat in it. */
export interface LeaveCommand {
  t: "leave";
  id?: number | null;
  room: string;
}

/** The reply to `hello`: who the player is, and the rooms in which they have a seat. */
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

/** The events of one step of a room, as one member may see them. */
export interface EventsMessage {
  t: "events";
  id?: number | null;
  room: string;
  seq: number;
  epoch: number;
  events: readonly unknown[];
}

/** The whole state of a room after step `seq`, as one member sees it. */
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

/** The player or bot in one seat, as a snapshot lists them. `left` marks a player who has gone, and whose round a bot is playing out. */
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

/** The event that says which seats have an open prompt, and until when. */
export interface WaitingFor {
  t: "waiting_for";
  seats: readonly number[];
  deadline_ms: number | null;
}

/** The event that a round was dealt, with the receiver's own hand (none for a spectator). */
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

/** The event that a round ended, with its scores and, if revealed, its hands and secret. */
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

/** The reply to a command that succeeded; which fields it has depends on the command. */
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

/** The reply to a command that was refused or failed; the socket stays open. */
export interface ErrorMessage {
  t: "error";
  id?: number | null;
  code: string;
  message: string;
  reason?: string | null;
  retry_after_ms?: number | null;
}

/** The notice that this socket is out of a room: it was replaced, or the seat was lost. */
export interface DetachedMessage {
  t: "detached";
  id?: number | null;
  room: string;
  code: string;
}

/** The last message before the server closes a socket: why, and whether to reconnect. */
export interface ByeMessage {
  t: "bye";
  id?: number | null;
  code: string;
  message: string;
  retry: boolean;
  retry_after_ms?: number | null;
}

/** The event that a player or a bot took a seat. `totals` are every seat's from now on. If it is null or left out, they are all 0. */
export interface PlayerJoined {
  t: "player_joined";
  seat: number;
  player: string;
  name: string;
  bot: boolean;
  totals?: readonly number[] | null;
}

/** The event that a player left; with `plays_on`, a bot plays the round out. In that case the seat is free after `round_over`. */
export interface PlayerLeft {
  t: "player_left";
  seat: number;
  plays_on: boolean;
}

/** The event that a seat became ready for the next round, or stopped being ready. */
export interface PlayerReady {
  t: "player_ready";
  seat: number;
  ready: boolean;
}

/** The event that a player connected or disconnected, or that autoplay began or ended. */
export interface Presence {
  t: "presence";
  seat: number;
  connected: boolean;
  autoplay: boolean;
}

/** The event that the clock for getting ready started, or stopped (`deadline_ms` is null). Seats that are still unready at the deadline count as leaving. */
export interface ReadyClock {
  t: "ready_clock";
  deadline_ms: number | null;
}

/** The event that a seat ran out of time, so its default move is played. */
export interface TimedOut {
  t: "timed_out";
  seat: number;
}

/** The event that a seat sent a chat message. */
export interface Chat {
  t: "chat";
  seat: number;
  text: string;
}

/** The event that the room closed, after which no step follows. */
export interface RoomClosed {
  t: "room_closed";
  reason: string;
}

/** The event that carries the member's whole view, in a game that the SDKs have no code for. */
export interface ViewChanged {
  t: "view";
  view: Record<string, unknown>;
}

/** The record of one round: its players, its result, and what is needed to check its shuffle. `seat` and `hand`, as dealt, are the caller's. `cards` is the whole pool, once revealed. */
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

/** What one member (a player or a spectator) sees of a round. The server and the clients apply events to it with the same code. Its fields hold immutable values, so a shallow copy of a view is a whole one. */
export interface View {
  seat: number | null;
  hand: readonly string[] | null;
  counts: readonly number[];
  phase: string;
  turn: number | null;
}

/** A prompt that asks a seat to take its turn, within `turn_seconds`. */
export interface YourTurn {
  t: "your_turn";
  to: readonly number[];
  moves: readonly string[];
  default: unknown;
  prompt: number;
  deadline_ms: number | null;
  timeout_ms: number | null;
}

/** A prompt that lets seats object to another seat's play, within `object_seconds`. */
export interface ObjectNow {
  t: "object_now";
  to: readonly number[];
  moves: readonly string[];
  default: unknown;
  prompt: number;
  deadline_ms: number | null;
  timeout_ms: number | null;
}

/** The settings of a Bluff table. */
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

/** What one player or spectator sees of a round of Bluff. While objections are open, `turn` is the seat that follows if all accept. */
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

/** Who made the latest play on the pile, and with how many cards. */
export interface LastPlay {
  seat: number;
  count: number;
}

/** The move that puts one to four cards face down and claims a rank for them. */
export interface BluffPlay {
  t: "play";
  cards: readonly string[];
  claim?: string | number | null;
}

/** The move of a seat that chooses not to play or bid. */
export interface Pass {
  t: "pass";
}

/** The move that challenges the last play as a lie. */
export interface BluffObject {
  t: "object";
}

/** The move that lets the last play stand. */
export interface BluffAccept {
  t: "accept";
}

/** The event that a seat put cards on the pile; only that seat sees `cards`. */
export interface BluffPlayed {
  t: "played";
  seat: number;
  count: number;
  claim: string;
  pile: number;
  cards?: readonly string[];
}

/** The event that a seat let the last play stand. */
export interface BluffAccepted {
  t: "accepted";
  seat: number;
}

/** The event that a seat passed. */
export interface Passed {
  t: "passed";
  seat: number;
}

/** The event that a seat challenged a play: its cards are shown, and `loser` takes the pile. */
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

/** The event that every seat passed, so the pile is out of the game. */
export interface BluffBroomed {
  t: "broomed";
  count: number;
}

/** A prompt to take a turn in Bluff, with the rank to claim unless the seat may choose. */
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

/** A prompt to object to the last play or accept it. */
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

/** The settings of a Pao De Kuai table. */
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

/** What one player or spectator sees of a round of a climbing game. `trick` has, for each seat, its last play in this trick: empty for a pass, None for none. */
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

/** The latest play of the trick, which the next play must beat. */
export interface ToBeat {
  seat: number;
  cards: readonly string[];
  combo: string;
}

/** The move that plays a combination of cards face up. */
export interface ClimbingPlay {
  t: "play";
  cards: readonly string[];
}

/** The event that a seat played a combination, whose kind is `combo`. */
export interface ClimbingPlayed {
  t: "played";
  seat: number;
  cards: readonly string[];
  combo: string;
}

/** The event that all other seats passed, so this seat leads the next trick. */
export interface ClimbingTrickWon {
  t: "trick_won";
  seat: number;
}

/** A prompt to take a turn in a climbing game, with the cards to beat and some legal plays. */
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

/** The settings of a Dou Dizhu table, which always has three seats. */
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

/** What one player or spectator sees of a round of Dou Dizhu. `bid` is the highest so far, and `calls` each seat's last: 0 for a pass, None for none yet. `kitty` is empty until the auction ends. `turns` has every turn since then, the landlord's first, and empty for a pass. `bombs` counts the rocket too. */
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

/** The move that bids 1, 2 or 3 points to become the landlord. */
export interface DouDizhuBid {
  t: "bid";
  points: number;
}

/** The event that a seat made a bid. */
export interface DouDizhuBidMade {
  t: "bid";
  seat: number;
  points: number;
}

/** The event that a seat won the auction, and takes the kitty as the landlord. */
export interface DouDizhuLandlord {
  t: "landlord";
  seat: number;
  points: number;
  kitty: readonly string[];
}
