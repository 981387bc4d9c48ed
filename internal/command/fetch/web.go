package fetch

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"

	"github.com/kindscope/kindscope/internal/command/download"
	"github.com/kindscope/kindscope/internal/model/remote"
)

func parseWebAddress(written string) (*url.URL, error) {
	address, err := url.Parse(written)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" {
		// The parser's error would quote a password.
		return nil, errors.New("the address isn't a valid URL that starts with https:// or http://")
	}
	return address, nil
}

func digestOf(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }

var (
	plainName = regexp.MustCompile(`^\w[\w.+-]{0,100}$`)
	webPage   = regexp.MustCompile(`^\s*<`)
)

// fromWeb gets a file. Like Kustomize, it tries an address that gives none as a Git repository, and then the source is a folder.
func (f *Fetcher) fromWeb(ctx context.Context, source remote.Source) (content, error) {
	address, err := parseWebAddress(source.URL)
	if err != nil {
		return content{}, err
	}
	data, err := f.Get(ctx, address, download.LoginIn(address), download.MaxFileBytes)
	base, folder, isGit := remote.GitBase(source.URL)
	if isGit && !remote.HasManifestName(address.Path) && !errors.Is(err, download.ErrUnreachable) && (err != nil || webPage.Match(data)) {
		found, gitErr := f.fromGit(ctx, base)
		if found.Inner = folder; gitErr == nil {
			return found, nil
		} else if err != nil {
			err = fmt.Errorf("%w; nor is it a Git repository: %w", err, gitErr)
		}
	}
	name := path.Base(address.Path)
	if !plainName.MatchString(name) {
		name = "file"
	}
	return content{record: record{Digest: digestOf(data), Inner: name}, write: func(files *tree) error {
		files.addFile(name, bytes.NewReader(data))
		return nil
	}}, err
}
