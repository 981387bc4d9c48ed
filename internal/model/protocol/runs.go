package protocol

// Runs cuts an answer's list wherever its items' key changes. It relies on the list's order to keep equal keys together.
func Runs[T any](items []T, key func(T) string) (runs [][]T) {
	for start, end := 0, 1; start < len(items); end++ {
		if end == len(items) || key(items[end]) != key(items[start]) {
			runs, start = append(runs, items[start:end]), end
		}
	}
	return runs
}
