package packs

import "time"

// MirrorAt stands a server in for GitHub, and for a mirror unless that is empty.
func MirrorAt(gitHub, custom, token string) *Mirror {
	mirror := NewMirror()
	mirror.gitHub, mirror.custom, mirror.GitHubToken, mirror.FirstPause = gitHub, custom, token, time.Millisecond
	return mirror
}
