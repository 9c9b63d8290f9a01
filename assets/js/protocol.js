// The messages between the page and whatever answers it: a server, or the tables of an offline file.
// app/server/protocol.py declares the same messages for Python, and explains each field.

/** @typedef {[key: string, text: string]} Setting A key of the state, and its value as a link writes it. */
/** @typedef {Record<string, string>} Values The text of every key. */
/** @typedef {string | string[] | Float64Array} Column Text is base64 of float64 numbers. */
/** @typedef {Record<string, string | Record<string, Column>>} Frame Sentences and data sources, by name. */
/** @typedef {Record<string, string>} Versions What each part of a figure shows, by the part's name. */
/** @typedef {{ name: string } & Record<string, any>} Action A button or a form, with its fields. */

/**
 * @typedef {object} Update
 * @property {Frame[]} frames
 * @property {Versions} versions
 */

/**
 * @typedef {object} AheadRequest
 * @property {string} key
 * @property {string[]} values
 * @property {number[]} figures
 * @property {number} milliseconds
 * @property {boolean} optional
 */

/**
 * @typedef {object} Moment
 * @property {Values} shown
 * @property {Record<string, Frame[]>} frames
 */

/**
 * @typedef {object} Request
 * @property {Setting[]} [set]
 * @property {Action} [action]
 * @property {number[]} [mount]
 * @property {number[]} [want]
 * @property {Record<string, Versions>} [have]
 * @property {Values} [playing]
 * @property {AheadRequest} [ahead]
 * @property {boolean} [stop]
 */

/**
 * @typedef {object} Note
 * @property {string} text
 * @property {string | null} key
 */

/**
 * @typedef {object} FilePiece
 * @property {string} name
 * @property {string} data
 * @property {number} start
 * @property {boolean} more
 */

/**
 * @typedef {object} RootAttributes
 * @property {string} title
 * @property {string} lang
 * @property {string} classes
 */

/**
 * @typedef {object} Held
 * @property {unknown} [data]
 * @property {unknown} [vectors]
 * @property {unknown} [lists]
 * @property {Record<string, string[]>} [recordings]
 * @property {string} [draft]
 * @property {string[]} [before_talk]
 * @property {string[]} [uploads]
 * @property {string[]} [spare]
 * @property {Action[]} [actions]
 */

/**
 * @typedef {object} Unready
 * @property {string} text
 * @property {number} progress
 * @property {number} ask_after
 */

/**
 * @typedef {object} Reply
 * @property {number} [took]
 * @property {boolean} [busy]
 * @property {boolean} [failed]
 * @property {Note[]} [notes]
 * @property {Values} [values]
 * @property {Values} [shown]
 * @property {string} [query]
 * @property {string} [private_query]
 * @property {number} [poll_after]
 * @property {string} [page]
 * @property {RootAttributes} [root]
 * @property {Record<string, string>} [html]
 * @property {Record<string, string>} [text]
 * @property {Values} [stops]
 * @property {Record<string, string>} [drawings]
 * @property {Record<string, Frame[] | null>} [frames]
 * @property {Record<string, Unready>} [unready]
 * @property {Record<string, Versions>} [versions]
 * @property {Record<string, Update>[]} [ahead]
 * @property {Record<string, Moment[]>} [glides]
 * @property {string} [copy]
 * @property {FilePiece} [file]
 * @property {Held} [held]
 * @property {boolean} [state_changed]
 * @property {number | null} [alive]
 */

/**
 * @typedef {object} PlayRule
 * @property {number} seconds
 * @property {number} speed
 * @property {boolean} loops
 * @property {string[]} restarts_with
 */

/**
 * @typedef {object} KeyRule
 * @property {number} order
 * @property {boolean} has_slider
 * @property {boolean} presentation
 * @property {PlayRule | null} play
 */

/**
 * What comes with the HTML: a first reply, the declarations of the keys, and the page that has each id.
 * @typedef {Reply & { keys: Record<string, KeyRule>, places: Values, short_cut: boolean }} Boot
 */

/**
 * @typedef {object} Transport
 * @property {(request: Request) => Promise<Reply>} send Rejects with `ConnectionLost`.
 * @property {() => void} [stopRequest] Stops the job that the unanswered request is waiting for.
 * @property {(query: string) => Promise<void>} [reconnect] Opens a new session. Only a server has sessions.
 */

export class ConnectionLost extends Error {}
