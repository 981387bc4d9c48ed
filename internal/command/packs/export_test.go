package packs

import "time"

// MirrorAt stands a server in for GitHub, and for a mirror unless that is empty.
func MirrorAt(gitHub, custom, token string) *Mirror {
	return &Mirror{gitHub: gitHub, custom: custom, token: token, firstPause: time.Millisecond}
}

func (m *Mirror) GitEnvironment() []string { return m.gitEnvironment() }
