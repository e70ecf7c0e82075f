// Written by `tactful connect opencode`. It passes events to `tactful hook opencode`, and acts on the replies.
import { spawn } from "node:child_process"

const [program, ...options] = ["tactful"]

export const Tactful = async ({ client, directory }) => {
  const plans = new Map()

  // Whatever goes wrong, the reply is empty, and so decides nothing.
  const hook = (type, properties, more = {}) =>
    new Promise((resolve) => {
      const child = spawn(program, [...options, "hook", "opencode"], { stdio: ["pipe", "pipe", "ignore"] })
      const stop = () => child.kill()
      let output = ""
      process.once("exit", stop)
      child.stdout.on("data", (chunk) => (output += chunk))
      child.on("error", () => resolve(""))
      child.on("close", () => {
        process.off("exit", stop)
        resolve(output)
      })
      child.stdin.on("error", () => {})
      child.stdin.end(JSON.stringify({ type, properties, cwd: directory, ...more }))
    })
      .then(JSON.parse)
      .catch(() => ({}))

  const updatePlan = async (type, sessionID, more) => {
    const plan = (await hook(type, { sessionID }, more)).hookSpecificOutput?.additionalContext
    if (plan) plans.set(sessionID, plan)
  }

  // A subagent's prompt is written by a model, and a synthetic part by opencode.
  const typed = async (sessionID, parts) => {
    const { data } = await client.session.get({ path: { id: sessionID } })
    if (!data || data.parentID) return ""
    return parts.flatMap((part) => (part.type === "text" && !part.synthetic ? [part.text] : [])).join("\n\n")
  }

  const askPermission = async (request) => {
    const decision = (await hook("permission.asked", request)).hookSpecificOutput?.decision
    if (!decision) return
    // The client that plugins get has no method for the route that takes a reason.
    await client._client.post({
      url: `/permission/${request.id}/reply`,
      body: decision.behavior === "allow" ? { reply: "once" } : { reply: "reject", message: decision.message },
    })
  }

  const endTurn = async ({ sessionID }) => {
    const path = { id: sessionID }
    // A subagent's turn ends with its parent, and not with the person.
    if ((await client.session.get({ path })).data?.parentID) return
    const last = (await client.session.messages({ path })).data?.findLast((each) => each.info.role === "assistant")
    const text = last?.parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n\n")
    const { reason } = await hook("session.idle", { sessionID }, { last_assistant_message: text })
    // It goes on as the same agent, so that an answer can't take it out of plan mode.
    const body = { agent: last?.info.agent, parts: [{ type: "text", text: reason }] }
    if (reason) await client.session.promptAsync({ path, body })
  }

  const handlers = {
    "permission.asked": askPermission,
    "permission.replied": (properties) => hook("permission.replied", properties),
    "session.idle": endTurn,
  }

  return {
    "chat.message": async ({ sessionID }, { parts }) => {
      const prompt = await typed(sessionID, parts).catch(() => "")
      if (!plans.has(sessionID)) await updatePlan("session.created", sessionID)
      if (plans.has(sessionID)) await updatePlan("chat.message", sessionID, { prompt })
    },
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (plans.has(sessionID)) system.push(plans.get(sessionID))
    },
    // Not awaited, so that opencode's own dialog stays usable while the hook waits.
    event: async ({ event }) => void handlers[event.type]?.(event.properties).catch(() => {}),
  }
}
