package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kindscope/kindscope/internal/dev/recordings"
)

// writeFixture writes every object, or else the table's examples and one object of each way in which releases differ.
func writeFixture(folder, path string, all bool) {
	releases, recorded := releaseNames(), map[string]map[string]reply{}
	for _, release := range releases {
		recorded[release] = replies(folder, release)
	}
	var packed bytes.Buffer
	lines := must(gzip.NewWriterLevel(&packed, gzip.BestCompression))
	seen, entries, differing, kept := map[string]bool{}, newCorpus(), 0, 0
	for _, e := range entries {
		probe := recordings.Probe{Object: e.body, Examples: e.examples}
		for _, release := range releases {
			if r, asked := recorded[release][e.digest]; asked && saysSomething(r) {
				probe.Answers = merge(probe.Answers, answerOf(release, r))
			}
		}
		way := wayOfDiffering(probe)
		if way != "" {
			differing++
		}
		if len(probe.Answers) > 0 && (all || e.examples != nil || way != "" && !seen[e.kind.Kind+way]) {
			check(json.NewEncoder(lines).Encode(probe))
			seen[e.kind.Kind+way], kept = true, kept+1
		}
	}
	check(lines.Close())
	check(os.WriteFile(path, packed.Bytes(), 0o644))
	log.Printf("%d objects, of which releases differ on %d; kept %d", len(entries), differing, kept)
}

// saysSomething leaves out the refusals that come from what the server holds, has allocated or has addresses for.
func saysSomething(r reply) bool {
	return r.Code != http.StatusConflict && !ofTheCluster.Match(r.Body)
}

var ofTheCluster = regexp.MustCompile(`failed to allocate|provided port is not in the valid range|not configured (on this cluster|for dual-stack)`)

func answerOf(release string, r reply) recordings.Answer {
	answer := recordings.Answer{Releases: []string{release}, Accepted: r.Code < http.StatusMultipleChoices}
	if answer.Accepted {
		answer.Warnings, answer.Stored = r.Warnings, recordings.Knowable(r.Body)
		slices.Sort(answer.Warnings)
		return answer
	}
	var status metav1.Status
	check(json.Unmarshal(r.Body, &status))
	answer.Unknown = strings.Contains(status.Message, "strict decoding error")
	if status.Details != nil {
		for _, cause := range status.Details.Causes {
			answer.Fields = append(answer.Fields, cause.Field)
		}
	}
	slices.Sort(answer.Fields)
	answer.Fields = slices.Compact(answer.Fields)
	return answer
}

func merge(answers []recordings.Answer, next recordings.Answer) []recordings.Answer {
	for i, answer := range answers {
		if answer.Releases = next.Releases; reflect.DeepEqual(answer, next) {
			answers[i].Releases = append(answers[i].Releases, next.Releases...)
			return answers
		}
	}
	return append(answers, next)
}

var particulars = regexp.MustCompile(`"[^"]*"|=.*|\d+`)

// wayOfDiffering is the same for objects on which the same releases differ at the same fields. It is empty
// when they don't differ, or only in which fields they know or blame.
func wayOfDiffering(probe recordings.Probe) string {
	var way strings.Builder
	var first json.RawMessage
	outcomes := map[string]bool{}
	for _, answer := range probe.Answers {
		if answer.Unknown {
			continue
		}
		var details []string
		if answer.Accepted {
			if first == nil {
				first = answer.Stored
			}
			details = slices.Concat(answer.Warnings, recordings.StoredDifference(first, answer.Stored))
		}
		for i, detail := range details {
			details[i] = particulars.ReplaceAllString(detail, "")
		}
		slices.Sort(details)
		outcomes[fmt.Sprint(answer.Accepted, details)] = true
		fmt.Fprintln(&way, answer.Releases, details, answer.Fields)
	}
	if len(outcomes) < 2 {
		return ""
	}
	return way.String()
}
