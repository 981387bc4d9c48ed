package fetch

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"strings"

	"helm.sh/helm/v4/pkg/helmpath"
	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/command/download"
	"github.com/kindscope/kindscope/internal/model/remote"
)

// addedRepository is what `helm repo add` has stored.
type addedRepository struct {
	URL, Username, Password   string
	CertFile, KeyFile, CAFile string
	SkipsVerification         bool `json:"insecure_skip_tls_verify"`
}

// helmLogin has the credentials in a repository's URL, and else those that Helm has for it.
func helmLogin(address *url.URL) (download.Login, error) {
	login := download.LoginIn(address)
	file := cmp.Or(os.Getenv("HELM_REPOSITORY_CONFIG"), helmpath.ConfigPath("repositories.yaml"))
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return login, nil
	} else if err != nil {
		return login, err
	}
	var added struct{ Repositories []addedRepository }
	// The parser's error could quote a password.
	if yaml.Unmarshal(data, &added) != nil {
		return login, fmt.Errorf("%s isn't a list of Helm repositories", file)
	}
	bare := func(url string) string { return strings.TrimSuffix(remote.WithoutUser(url), "/") }
	for _, repository := range added.Repositories {
		if bare(repository.URL) != bare(address.String()) {
			continue
		}
		if repository.Username != "" || repository.Password != "" {
			login.Authorization = cmp.Or(login.Authorization, download.Basic(repository.Username, repository.Password))
		} else if stored, err := url.Parse(repository.URL); err == nil {
			login.Authorization = cmp.Or(login.Authorization, download.LoginIn(stored).Authorization)
		}
		login.TLS, err = repository.tlsConfig()
		return login, err
	}
	return login, nil
}

func (r addedRepository) tlsConfig() (*tls.Config, error) {
	config := &tls.Config{InsecureSkipVerify: r.SkipsVerification}
	if r.CertFile != "" {
		certificate, err := tls.LoadX509KeyPair(r.CertFile, r.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("the client certificate that Helm has for this repository: %w", err)
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	if r.CAFile != "" {
		authorities, err := os.ReadFile(r.CAFile)
		if config.RootCAs = x509.NewCertPool(); err != nil || !config.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, cmp.Or(err, fmt.Errorf("%s holds no certificate", r.CAFile))
		}
	}
	return config, nil
}
