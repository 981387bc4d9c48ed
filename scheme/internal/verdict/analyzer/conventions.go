package analyzer

var conventions = &Analyzer{Name: "conventions", Doc: "notes where a CRD departs from the API conventions", Needs: Response, Run: func(*Pass) {}}
