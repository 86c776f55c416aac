package scheduler

// A claimRequest gives a ticket's execution to a session and opens an attempt,
// unless one is open to be resumed. A session may repeat its claim, since it
// cannot always know that a commit went through.
type claimRequest struct {
	ticket          ticket
	session, worker string
	// claimed stays nil for a stale ticket.
	claimed *Execution
}

func (c *change) applyClaims() error {
	if len(c.claims) == 0 {
		return nil
	}
	ids, records := make([]int64, len(c.claims)), make([][]any, len(c.claims))
	for i, claim := range c.claims {
		ids[i], records[i] = claim.ticket.Execution, []any{claim.ticket.Execution, claim.ticket.Turn, claim.session, claim.worker}
	}
	const now = "CASE WHEN created_at > $3 THEN created_at ELSE $3 END"
	claimed, err := queryAll(c.ctx, c.tx, scanExecution, `
		UPDATE executions SET phase = 'held', session = v.claimant, attempt_worker = v.worker,
			status = CASE status WHEN 'QUEUED' THEN 'RUNNING' ELSE status END,
			started_at = coalesce(started_at, `+now+`), attempt_at = coalesce(attempt_at, `+now+`)
		FROM `+c.db.Records("$2", "execution BIGINT, ticket BIGINT, claimant TEXT, worker TEXT")+`
		WHERE `+c.db.IsAmong("id", "$1")+` AND id = v.execution AND turn = v.ticket AND coalesce(session, phase) IN ('ready', v.claimant)
		RETURNING `+executionColumns, encode(ids), encode(records), c.now.UnixMilli())
	for _, claim := range c.claims {
		claim.claimed = nil
		for _, e := range claimed {
			if claim.ticket == (ticket{e.ID, e.turn}) && claim.session == e.session {
				claim.claimed = e
			}
		}
	}
	c.claims = nil
	return err
}
