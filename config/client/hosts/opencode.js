export const Tactful = async ({ client, directory }) => {
  const plans = new Map()
  const errors = new Map()
  const commands = new Map()
  const working = new Set()
  const prompted = new Set()
  // What the person said with a refusal, until the model is next called.
  const unheard = new Map()
  const runs = new Set()
  const unattended = process.argv.slice(2).includes("run")

  // A subagent has a session of its own, but belongs to the run that started it.
  const runOf = async (id) => {
    const { data } = await client.session.get({ path: { id } })
    return data?.parentID ? { id: (await runOf(data.parentID)).id, agent_id: id, agent_type: data.title } : { id }
  }

  const hook = async (type, properties, more = {}) => {
    const { id, ...subagent } = await runOf(properties.sessionID)
    runs.add(id)
    const about = { type, properties: { ...properties, sessionID: id }, cwd: directory, unattended }
    const reply = await callHook({ ...about, ...subagent, ...more })
    const plan = reply.hookSpecificOutput?.additionalContext
    if (plan) plans.set(properties.sessionID, plan)
    if (reply.systemMessage && unattended) console.error(reply.systemMessage)
    else if (reply.systemMessage) client.tui.showToast({ body: { message: reply.systemMessage, variant: "warning", duration: 15000 } })
    return reply
  }

  // The client that plugins get has no methods for these routes.
  const ask = (kind, bodyOf) => async (request) => {
    const decision = (await hook(`${kind}.asked`, request)).hookSpecificOutput?.decision
    if (decision?.message) unheard.set(request.sessionID, decision.message)
    if (decision) await client._client.post({ url: `/${kind}/${request.id}/reply`, body: bodyOf(decision) })
  }

  const endTurn = async ({ sessionID }) => {
    const error = errors.get(sessionID)
    errors.delete(sessionID)
    // It may say more than once that it is idle. A subagent's turn ends with its parent, and not with the person.
    // It is also busy for a shell command or a compaction, which is no turn of the agent's.
    if (!working.delete(sessionID) || !prompted.delete(sessionID) || (await runOf(sessionID)).agent_id) return
    if (error?.name === "MessageAbortedError") return hook("session.aborted", { sessionID })
    if (error) return hook("session.error", { sessionID }, { last_assistant_message: error.data?.message ?? error.name })
    const path = { id: sessionID }
    const last = (await client.session.messages({ path })).data?.findLast((each) => each.info.role === "assistant")
    // If it had other requests open, it ends the turn at a refusal, before the model has read why.
    const refusal = unheard.get(sessionID)
    const said = { last_assistant_message: textOf(last?.parts ?? []) }
    const reason = refusal ?? (await hook("session.idle", { sessionID }, said)).reason
    // It goes on as the same agent and model, so that an answer can't take it out of plan mode.
    const { agent, providerID, modelID } = last?.info ?? {}
    const body = { agent, model: last && { providerID, modelID }, parts: [{ type: "text", text: reason, synthetic: Boolean(refusal) }] }
    if (reason) await client.session.promptAsync({ path, body })
  }

  const settle = (properties, type) => hook(type, properties)
  const handlers = {
    "permission.asked": ask("permission", ({ behavior, message }) => (behavior === "allow" ? { reply: "once" } : { reply: "reject", message })),
    "question.asked": ask("question", ({ answers }) => ({ answers })),
    "permission.replied": settle,
    "question.replied": settle,
    "question.rejected": settle,
    "session.status": async ({ sessionID, status }) => status.type === "idle" || working.add(sessionID),
    "session.error": async ({ sessionID, error }) => errors.set(sessionID, error),
    "session.compacted": async ({ sessionID }) => errors.delete(sessionID),
    "session.idle": endTurn,
  }
  const handling = new Set()

  return {
    // The message that follows holds the command's template, and whatever that pulled in. Nobody typed those.
    "command.execute.before": async (typed) => void commands.set(typed.sessionID, `/${typed.command} ${typed.arguments}`),
    "chat.message": async ({ sessionID }, { parts }) => {
      const prompt = commands.get(sessionID) ?? textOf(parts)
      commands.delete(sessionID)
      unheard.delete(sessionID)
      prompted.add(sessionID)
      const { agent_id } = await runOf(sessionID)
      if (!plans.has(sessionID)) await hook(agent_id ? "subagent.created" : "session.created", { sessionID })
      if (!agent_id) await hook("chat.message", { sessionID }, { prompt })
    },
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      unheard.delete(sessionID)
      if (sessionID && !plans.has(sessionID)) await hook("model.call", { sessionID })
      if (plans.has(sessionID)) system.push(plans.get(sessionID))
    },
    // Not awaited, so that opencode's own dialog stays usable while the hook waits.
    event: async ({ event }) => {
      const handled = handlers[event.type]?.(event.properties, event.type).catch(() => {})
      if (handled && unattended) handling.add(handled)
    },
    dispose: async () => {
      await Promise.race([Promise.all(handling), new Promise((resolve) => setTimeout(resolve, 3000))])
      await Promise.all([...runs].map((sessionID) => callHook({ type: "session.ended", properties: { sessionID }, cwd: directory })))
    },
  }
}
