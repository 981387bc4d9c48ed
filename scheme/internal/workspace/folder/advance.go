package folder

import (
	"encoding/json"
	"fmt"
	"iter"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
)

// Receive handles a message from the builder, or the reason why there is none. Its answer is empty when no build is running any more.
func (f *Folder) Receive(q protocol.Advance) (next protocol.Advanced, _ error) {
	job := f.running
	var message build.FromBuilder
	if len(q.Files) > 0 {
		encoded, err := q.Files[0].Read()
		if err == nil {
			err = json.Unmarshal(encoded, &message)
		}
		if err != nil {
			return next, fmt.Errorf("the builder's message can't be read: %w", err)
		}
	}
	if !message.EndsBuild() {
		// If the build is outdated, tell the builder, which then gives up.
		answer := build.ToBuilder{Error: "the build is no longer needed"}
		if job != nil && !f.isOutdated {
			answer = message.Answer(job.Files())
		}
		return protocol.Advanced{Missing: f.Missing(), Message: encode(answer)}, nil
	}
	isOfUse := job != nil && !f.isOutdated
	switch f.running, f.isOutdated = nil, false; {
	case !isOfUse:
		return next, nil
	case q.TimedOut:
		job.TimeOut()
	case q.OutOfMemory:
		job.Fail(diag.Limit, "it needs more memory than the page allows for a build")
	case q.Crash != "":
		job.Fail(diag.RenderFailed, "its builder stopped: "+q.Crash)
	case len(q.Files) > 0:
		job.Finish(message.Output)
	default:
		return next, nil
	}
	f.Builds++
	return next, nil
}

// Start begins the first of some jobs, if there is one.
func (f *Folder) Start(jobs iter.Seq[*repository.Job]) protocol.Advanced {
	for job := range jobs {
		if len(f.files.missing) > 0 {
			break
		}
		if request, needsBuilder := job.Start(); needsBuilder {
			f.running = job
			return protocol.Advanced{Message: encode(build.ToBuilder{Request: request}), Starts: true, TimeLimit: f.Flags.builds.Timeout.Milliseconds(), Missing: f.Missing()}
		}
		f.Builds++
	}
	return protocol.Advanced{Missing: f.Missing()}
}

func encode(message build.ToBuilder) string {
	// Encoding plain data can't fail.
	encoded, _ := json.Marshal(message)
	return string(encoded)
}
