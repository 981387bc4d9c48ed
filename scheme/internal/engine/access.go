package engine

func (e *Engine) handleAccess() {}
