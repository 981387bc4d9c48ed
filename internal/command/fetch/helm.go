package fetch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/kindscope/kindscope/internal/command/download"
	"github.com/kindscope/kindscope/internal/model/remote"
)

// maxIndexBytes is several times the size of the largest public index.
const maxIndexBytes = 256 << 20

// index is what is needed of a Helm repository's index.yaml.
type index struct {
	APIVersion string `json:"apiVersion" yaml:"apiVersion"`
	Entries    map[string][]struct {
		Version, Digest string
		URLs            []string
	}

	// base is the repository's URL, with a slash at the end.
	base  *url.URL
	login download.Login
}

func (f *Fetcher) indexOf(ctx context.Context, repository string) (*index, error) {
	repository = strings.TrimSuffix(repository, "/")
	read, _ := f.indexes.LoadOrStore(repository, sync.OnceValues(func() (*index, error) { return f.readIndex(ctx, repository) }))
	return read.(func() (*index, error))()
}

func (f *Fetcher) readIndex(ctx context.Context, repository string) (*index, error) {
	address, err := parseWebAddress(repository)
	if err != nil {
		return nil, err
	}
	login, err := helmLogin(address)
	if err != nil {
		return nil, err
	}
	data, err := f.Get(ctx, address.JoinPath("index.yaml"), login, maxIndexBytes)
	if err != nil {
		return nil, err
	}
	listed := &index{base: address.JoinPath("/"), login: login}
	if json.Valid(data) {
		err = json.Unmarshal(data, listed)
	} else {
		err = yaml.Unmarshal(data, listed)
	}
	if err == nil && listed.APIVersion == "" && listed.Entries == nil {
		err = errors.New("it has no `entries`")
	}
	if err != nil {
		return nil, fmt.Errorf("its index.yaml isn't the index of a Helm repository: %w", err)
	}
	return listed, nil
}

func (f *Fetcher) fromHelmRepository(ctx context.Context, source remote.Source) (content, error) {
	listed, err := f.indexOf(ctx, source.URL)
	if err != nil {
		return content{}, err
	}
	var versions []string
	for _, entry := range listed.Entries[source.Name] {
		versions = append(versions, entry.Version)
	}
	if len(versions) == 0 {
		return content{}, fmt.Errorf("the repository has no chart `%s`", source.Name)
	}
	at, err := pickVersion(versions, source.Versions)
	if err != nil {
		return content{}, err
	}
	entry := listed.Entries[source.Name][at]
	if len(entry.URLs) == 0 {
		return content{}, fmt.Errorf("the index gives no URL for version %s", entry.Version)
	}
	if strings.HasPrefix(entry.URLs[0], "oci://") {
		// The index's digest is then that of the archive or of the manifest, and the registry's own are checked.
		found, err := fromRegistry(ctx, remote.Source{Kind: remote.OCI, URL: entry.URLs[0], Revision: entry.Version})
		found.Version = entry.Version
		return found, err
	}
	return f.fromChartURL(ctx, listed, entry.URLs[0], record{Version: entry.Version, Digest: strings.ToLower(entry.Digest)})
}

// fromChartURL downloads an archive at once only if the index has no digest for it.
func (f *Fetcher) fromChartURL(ctx context.Context, listed *index, written string, about record) (content, error) {
	address, err := listed.base.Parse(written)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return content{}, fmt.Errorf("the index gives `%s` for version %s, which isn't a web address", written, about.Version)
	}
	if isRelative := !strings.Contains(written, "//"); isRelative {
		address.RawQuery = cmp.Or(address.RawQuery, listed.base.RawQuery)
	}
	get := sync.OnceValues(func() ([]byte, error) { return f.Get(ctx, address, listed.login, maxArchiveBytes) })
	if about.Digest != "" {
		about.Digest = "sha256:" + strings.TrimPrefix(about.Digest, "sha256:")
	} else if data, err := get(); err != nil {
		return content{}, err
	} else {
		about.Digest = digestOf(data)
	}
	return content{record: about, isArchive: true, write: func(files *tree) error {
		data, err := get()
		if err != nil {
			return err
		} else if digestOf(data) != about.Digest {
			return fmt.Errorf("the archive has the digest %s, but the index says %s", digestOf(data), about.Digest)
		}
		return files.addArchive(data)
	}}, nil
}
