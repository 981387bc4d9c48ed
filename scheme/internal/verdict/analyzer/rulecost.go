package analyzer

var ruleCost = &Analyzer{Name: "rulecost", Doc: "names the limits that a costly rule needs", Needs: Response, Run: func(*Pass) {}}
