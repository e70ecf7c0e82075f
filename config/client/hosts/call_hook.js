// Written by `tactful connect`. It passes the agent's events to `tactful hook`, and acts on the replies.
import { spawn } from "node:child_process"

const [program, ...options] = ["tactful", "hook"]

// Whatever goes wrong, the reply is empty, and so decides nothing. A hook notices when the agent has gone.
const callHook = (event, signal) =>
  new Promise((resolve) => {
    const child = spawn(program, options, { stdio: ["pipe", "pipe", "ignore"], signal })
    let output = ""
    child.stdout.on("data", (chunk) => (output += chunk))
    child.on("error", () => resolve(""))
    child.on("close", () => resolve(output))
    child.stdin.on("error", () => {})
    child.stdin.end(JSON.stringify(event))
  })
    .then(JSON.parse)
    .catch(() => ({}))

const textOf = (parts) =>
  parts.flatMap((part) => (part.type === "text" && !part.synthetic ? [part.text] : [])).join("\n\n")

