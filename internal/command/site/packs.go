package site

import (
	"fmt"
	"io/fs"
	"maps"
	"strings"
	"sync"

	"github.com/kindscope/kindscope/app/plain"
	"github.com/kindscope/kindscope/internal/command/packs"
	"github.com/kindscope/kindscope/internal/model/packlist"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

const samplesFolder = "samples/"

// addPacks leaves among a site's fixed files only the index of projects, and the list of those that it offers.
func (s Site) addPacks(offer *packs.Offer) (err error) {
	maps.DeleteFunc(s, func(name string, _ []byte) bool {
		return strings.HasPrefix(name, samplesFolder+packlist.Folder+"/") && name != samplesFolder+packlist.IndexFile
	})
	if offer == nil || len(offer.Names()) == 0 {
		return nil
	}
	s[samplesFolder+packlist.HoldingsFile], err = fs.ReadFile(offer, packlist.HoldingsFile)
	s["notices.txt"] = fmt.Appendf(s["notices.txt"], "\nThis site also holds other projects' CRDs. Each project's licence is in %s.\n", plain.LicencePath("NAME"))
	return err
}

// addPackFiles adds those that are read only when they are written or asked for. The folder's
// name covers them too, since the index and the holdings say what is in each.
func (w *Whole) addPackFiles(engine protocol.Asker, offer *packs.Offer, folder string) error {
	if offer == nil || len(offer.Names()) == 0 {
		return nil
	}
	for _, project := range offer.Names() {
		names, err := offer.Files(project)
		if err != nil {
			return err
		}
		for _, name := range names {
			w.onDemand[folder+"/"+samplesFolder+name] = func() ([]byte, error) { return fs.ReadFile(offer, name) }
		}
		w.onDemand[plain.LicencePath(project)] = func() ([]byte, error) { return offer.Licence(project) }
	}
	w.onDemand[folder+"/"+samplesFolder+packlist.SearchFile] = sync.OnceValues(func() ([]byte, error) {
		w.drawing.Lock()
		defer w.drawing.Unlock()
		index, err := protocol.Ask(engine, protocol.IndexPacks{})
		return packs.Compress(index), err
	})
	return nil
}
