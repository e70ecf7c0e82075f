export default function (pi) {
  let plan, last
  const ended = new AbortController()

  const hook = async (name, ctx, more = {}, signal = undefined) => {
    const { cwd, hasUI, ui } = ctx
    const about = { hook_event_name: name, session_id: ctx.sessionManager.getSessionId(), cwd, unattended: !hasUI }
    const reply = await callHook({ ...about, ...more }, signal)
    plan = reply.hookSpecificOutput?.additionalContext ?? plan
    if (reply.systemMessage) hasUI ? ui.notify(reply.systemMessage, "warning") : console.error(reply.systemMessage)
    return reply
  }

  const endTurn = async (aborted, ctx) => {
    if (aborted) return hook("agent_aborted", ctx)
    if (last?.stopReason === "error") return hook("agent_failed", ctx, { last_assistant_message: last.errorMessage })
    const { reason } = await hook("agent_settled", ctx, { last_assistant_message: textOf(last?.content ?? []) }, ended.signal)
    // It refuses a prompt while it compacts.
    while (reason && ctx.hasUI && !ctx.isIdle() && !ended.signal.aborted) await new Promise((resolve) => setTimeout(resolve, 200))
    if (reason) pi.sendUserMessage(reason, { deliverAs: "followUp" })
  }

  pi.on("session_start", async (event, ctx) => void (await hook("session_start", ctx, { source: event.reason })))
  pi.on("input", async ({ text, source }, ctx) => {
    await hook("input", ctx, { prompt: text, source: source === "interactive" ? "user" : source })
  })
  // At each model call, since a prompt in the middle of a turn may bring a changed plan.
  pi.on("context_with_system", async ({ messages: [system, ...rest] }, ctx) => {
    if (!plan) await hook("context_with_system", ctx)
    return plan ? { messages: [{ ...system, sections: { ...system.sections, tactful: plan } }, ...rest] } : undefined
  })
  pi.on("agent_end", ({ messages }) => void (last = messages.findLast((each) => each.role === "assistant")))
  pi.on("agent_settled", async ({ aborted }, ctx) => {
    const ending = endTurn(aborted, ctx).catch(() => {})
    // In a terminal it can be prompted while the hook waits. A script's run would exit before the hook had reported.
    if (!ctx.hasUI) await ending
  })

  // Another extension asks something in the middle of a turn. Its answer is reported after its question.
  let asking
  pi.on("ui_prompt_start", ({ title }, ctx) => void (asking = ctx.isIdle() ? undefined : hook("ui_prompt_start", ctx, { message: title })))
  pi.on("ui_prompt_end", (event, ctx) => void asking?.then(() => hook("ui_prompt_end", ctx)).catch(() => {}))

  pi.on("session_shutdown", async (event, ctx) => {
    ended.abort()
    await hook("session_shutdown", ctx)
  })
}
