package site

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestLoopbackAnswersOnlyToLocalNames(t *testing.T) {
	handler := OnlyLocalNames(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	for host, want := range map[string]int{
		"127.0.0.1:8473": http.StatusOK, "[::1]": http.StatusOK, "localhost:8473": http.StatusOK,
		"example.com:8473": http.StatusForbidden, "localhost.example.com": http.StatusForbidden,
	} {
		request, reply := httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRecorder()
		request.Host = host
		if handler.ServeHTTP(reply, request); reply.Code != want {
			t.Errorf("%s: got %d, want %d", host, reply.Code, want)
		}
	}
}
