package source_test

import (
	"testing"

	"github.com/kindscope/kindscope/internal/dev/enginetest"
	"github.com/kindscope/kindscope/scheme"
)

func TestScenarios(t *testing.T) { enginetest.Verdicts(t, scheme.Options{}) }
