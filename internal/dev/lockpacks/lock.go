package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/kindscope/kindscope/internal/command/packs"
	"github.com/kindscope/kindscope/internal/model/packlist"
)

// lock fills in all that follows from a project's commits and paths.
func (l locker) lock(ctx context.Context, project *packlist.Project) (err error) {
	byHash, byDigest := map[string][]packs.CRD{}, map[string][]byte{}
	for _, pack := range project.Versions {
		if err := l.lockNotices(ctx, pack); err != nil {
			return fmt.Errorf("%s: %w", pack.Version, err)
		}
		pack.CRDs = nil
		for i := range pack.Files {
			file := &pack.Files[i]
			if _, wasRead := byHash[file.SHA256]; !wasRead {
				data, err := l.lockFile(ctx, pack, file)
				if err == nil {
					byHash[file.SHA256], err = packs.ReadCRDs(data)
				}
				if err != nil {
					return fmt.Errorf("%s: %s: %w", pack.Version, file.Path, err)
				}
			}
			for _, crd := range byHash[file.SHA256] {
				pack.CRDs = slices.DeleteFunc(pack.CRDs, func(earlier packlist.CRD) bool { return earlier.Name() == crd.Declared.Name() })
				pack.CRDs, byDigest[crd.Declared.Digest] = append(pack.CRDs, crd.Declared), crd.JSON
			}
		}
		if len(pack.CRDs) == 0 {
			return fmt.Errorf("%s has no CRD", pack.Version)
		}
	}
	project.Fields, err = packs.FieldHistory(project, func(_ *packlist.Pack, crd packlist.CRD) ([]byte, error) { return byDigest[crd.Digest], nil })
	return err
}

// lockFile refuses a file whose hash isn't the one that was locked before.
func (l locker) lockFile(ctx context.Context, pack *packlist.Pack, file *packlist.File) ([]byte, error) {
	data, err := l.mirror.Read(ctx, path.Join(pack.Repository, pack.Commit, file.Path))
	if err != nil {
		return nil, err
	}
	if file.SHA256 != "" && file.SHA256 != packs.HashOf(data) {
		return nil, errors.New("its hash has changed; if that is meant, delete the old one")
	}
	file.SHA256, file.Bytes = packs.HashOf(data), int64(len(data))
	return data, nil
}

func (l locker) lockNotices(ctx context.Context, pack *packlist.Pack) error {
	if len(pack.Notices) > 0 {
		return nil
	}
	for _, name := range packs.NoticeNames {
		notice := packlist.File{Path: name}
		if _, err := l.lockFile(ctx, pack, &notice); err == nil {
			pack.Notices = append(pack.Notices, notice)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if len(pack.Notices) == 0 {
		return errors.New("there is no licence file")
	}
	return nil
}
