package packs

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/kindscope/kindscope/internal/command/download"
)

const mirrorVariable = "KINDSCOPE_PACKS_MIRROR"

// Mirror is where the files of listed packs come from: GitHub, or a URL or a folder that has OWNER/REPO/COMMIT/PATH.
type Mirror struct {
	*download.Client
	custom, gitHub string
}

// NewMirror is the one that the environment names.
func NewMirror() *Mirror {
	return &Mirror{Client: download.NewClient(), custom: os.Getenv(mirrorVariable), gitHub: "https://raw.githubusercontent.com"}
}

// Read returns the file at OWNER/REPO/COMMIT/PATH.
func (m *Mirror) Read(ctx context.Context, name string) ([]byte, error) {
	base := cmp.Or(m.custom, m.gitHub)
	if !strings.HasPrefix(base, "http://") && !strings.HasPrefix(base, "https://") {
		return os.ReadFile(filepath.Join(strings.TrimPrefix(base, "file://"), filepath.FromSlash(name)))
	}
	address, err := url.Parse(base)
	if err != nil {
		return nil, fmt.Errorf("%s isn't a valid URL", mirrorVariable)
	}
	login := download.LoginIn(address)
	if m.custom == "" && m.GitHubToken != "" {
		login.Authorization, login.Advice = "Bearer "+m.GitHubToken, "is "+download.TokenVariable+" still valid?"
	}
	return m.Get(ctx, address.JoinPath((&url.URL{Path: name}).EscapedPath()), login, download.MaxFileBytes)
}

// Fetch gets the commit that an address names. The caller closes it.
func (m *Mirror) Fetch(ctx context.Context, address GitAddress) (*download.Revision, error) {
	return m.Revision(ctx, cacheFolder, address.URL, address.Ref)
}
