package fetch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"helm.sh/helm/v4/pkg/helmpath"
	"oras.land/oras-go/v2"
	orascontent "oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/errdef"
	orasremote "oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
	"oras.land/oras-go/v2/registry/remote/retry"

	"github.com/kindscope/kindscope/internal/command/download"
	"github.com/kindscope/kindscope/internal/model/remote"
)

const chartLayer = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"

// fromRegistry falls back to plain HTTP on this machine's own addresses, as Docker does.
func fromRegistry(ctx context.Context, source remote.Source) (content, error) {
	repository, err := orasremote.NewRepository(strings.TrimSuffix(strings.TrimPrefix(remote.WithoutUser(source.URL), "oci://"), "/"))
	if err != nil {
		return content{}, fmt.Errorf("the address isn't oci://HOST/NAME: %w", err)
	}
	isLocal := isLoopback(repository.Reference.Registry)
	web := download.Login{}.HTTPClient()
	web.Transport = retry.NewTransport(web.Transport)
	client := &auth.Client{Client: web, Cache: auth.NewCache()}
	// A repository could mark any registry as insecure, to have the user's password sent in the clear.
	if isLocal || !source.IsPlainHTTP {
		client.Credential = registryCredential
	}
	repository.Client, repository.PlainHTTP = client, source.IsPlainHTTP
	found, err := fromArtifact(ctx, repository, source)
	if isLocal && errors.Is(err, http.ErrSchemeMismatch) {
		repository.PlainHTTP = true
		found, err = fromArtifact(ctx, repository, source)
	}
	if errors.Is(err, auth.ErrBasicCredentialNotFound) {
		err = errors.New("the registry asks for a password; `helm registry login` or `docker login` stores one")
	}
	return found, err
}

func isLoopback(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	address, _ := netip.ParseAddr(host)
	return host == "localhost" || address.IsLoopback()
}

// registryCredential is what `helm registry login` has stored for a host, and else `docker login`.
func registryCredential(ctx context.Context, host string) (auth.Credential, error) {
	helm, err := credentials.NewStore(cmp.Or(os.Getenv("HELM_REGISTRY_CONFIG"), helmpath.ConfigPath("registry", "config.json")), credentials.StoreOptions{})
	if err != nil {
		return auth.EmptyCredential, err
	}
	docker, err := credentials.NewStoreFromDocker(credentials.StoreOptions{})
	if err != nil {
		return auth.EmptyCredential, err
	}
	return credentials.Credential(credentials.NewStoreWithFallbacks(helm, docker))(ctx, host)
}

func fromArtifact(ctx context.Context, repository *orasremote.Repository, source remote.Source) (found content, _ error) {
	reference, err := pickReference(ctx, repository, source)
	if err != nil {
		return found, err
	}
	// ORAS checks the manifest and the layer against their digests.
	described, data, err := oras.FetchBytes(ctx, repository, reference, oras.DefaultFetchBytesOptions)
	if errors.Is(err, errdef.ErrNotFound) {
		return found, fmt.Errorf("the registry has no `%s` of this artifact", reference)
	} else if err != nil {
		return found, err
	}
	layer, err := pickLayer(data, source.MediaType)
	if found.Digest, found.isArchive = described.Digest.String(), true; source.Versions != "" && source.Digest == "" {
		found.Version = strings.ReplaceAll(reference, "_", "+")
	}
	found.write = func(files *tree) error {
		archive, err := orascontent.FetchAll(ctx, repository, layer)
		if err != nil {
			return fmt.Errorf("the layer %s: %w", layer.Digest, err)
		}
		return files.addArchive(archive)
	}
	return found, err
}

// pickReference returns a digest or a tag. A tag can't hold a plus, so Helm writes an underscore for it.
func pickReference(ctx context.Context, repository *orasremote.Repository, source remote.Source) (string, error) {
	asTag := func(version string) string { return strings.ReplaceAll(version, "+", "_") }
	if inURL := repository.Reference.Reference; source.Digest != "" || inURL != "" || source.Versions == "" {
		return cmp.Or(source.Digest, inURL, asTag(source.Revision), "latest"), nil
	}
	// Not every registry lists its tags.
	if wholeVersion.MatchString(source.Versions) {
		if _, err := repository.Resolve(ctx, asTag(source.Versions)); !errors.Is(err, errdef.ErrNotFound) {
			return asTag(source.Versions), nil //nolint:nilerr // Fetching the tag reports the failure, with the server's reason.
		}
	}
	const mostTags = 100_000
	var versions []string
	err := repository.Tags(ctx, "", func(tags []string) error {
		for _, tag := range tags {
			versions = append(versions, strings.ReplaceAll(tag, "_", "+"))
		}
		if len(versions) > mostTags {
			return fmt.Errorf("it has more tags than the limit of %d", mostTags)
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	at, err := pickVersion(versions, source.Versions)
	if err != nil {
		return "", err
	}
	return asTag(versions[at]), nil
}

func pickLayer(data []byte, mediaType string) (ocispec.Descriptor, error) {
	var manifest ocispec.Manifest
	if err := json.Unmarshal(data, &manifest); err != nil || len(manifest.Layers) == 0 {
		return ocispec.Descriptor{}, errors.New("its manifest has no layer, so it is neither a chart nor an artifact of manifests")
	}
	at := slices.IndexFunc(manifest.Layers, func(layer ocispec.Descriptor) bool { return layer.MediaType == cmp.Or(mediaType, chartLayer) })
	layer := manifest.Layers[max(at, 0)]
	switch {
	case at < 0 && mediaType != "":
		return layer, fmt.Errorf("it has no layer of the type `%s`; the first is of `%s`", mediaType, layer.MediaType)
	case layer.Size > maxArchiveBytes:
		return layer, fmt.Errorf("its layer is larger than Kindscope's limit of %d MB", maxArchiveBytes>>20)
	}
	return layer, nil
}
