-- Runs in a folder that neovim_test.go has written. An error makes Neovim exit with status 1.
local patience = 60000

local function same(what, got, want)
  assert(vim.deep_equal(got, want), ("%s: want %s, got %s"):format(what, vim.inspect(want), vim.inspect(got)))
end

local function await(what, read, want)
  vim.wait(patience, function() return vim.deep_equal(read(), want) end, 10)
  same(what, read(), want)
end

-- marked lists the current buffer's diagnostics, each as its code and the text that it underlines.
local function marked()
  return vim.tbl_map(function(d)
    return d.code .. " " .. vim.api.nvim_buf_get_text(0, d.lnum, d.col, d.end_lnum, d.end_col, {})[1]
  end, vim.diagnostic.get(0))
end

local function client() return vim.lsp.get_clients({ bufnr = 0, name = "kindscope" })[1] end

local function open(file)
  vim.cmd.edit({ file, bang = true })
  await("a server for " .. file, function() return client() ~= nil end, true)
end

local function set_line(number, text) vim.api.nvim_buf_set_lines(0, number - 1, number, true, { text }) end

local function ask(method, line, column)
  vim.api.nvim_win_set_cursor(0, { line, column })
  local reply = assert(client():request_sync(method, vim.lsp.util.make_position_params(0, client().offset_encoding), patience, 0))
  assert(not reply.err, vim.inspect(reply.err))
  return reply.result
end

vim.cmd("filetype plugin on")

open("web.yaml")
vim.api.nvim_buf_set_lines(0, 4, 4, true, { "  annotations: {a: é😀, b: 1}" })
await("an unsaved mistake after wide characters", marked, { "wrong-type 1" })
vim.api.nvim_win_set_cursor(0, { 5, 0 })
vim.lsp.buf.code_action({ apply = true })
await("the fix", vim.api.nvim_get_current_line, '  annotations: {a: é😀, b: "1"}')
await("diagnostics after the fix", marked, {})
assert(ask("textDocument/hover", 7, 4).contents.value:find("Number of desired pods"), "the hover lacks the description")
same("the outline", ask("textDocument/documentSymbol", 1, 0)[1].name, "Deployment web")

open("prod/size.yaml")
set_line(6, "  replicas: -3")
await("a mistake in a patch", marked, { "invalid-value -3" })
set_line(6, "  pau")
local labels = vim.tbl_map(function(item) return item.label end, ask("textDocument/completion", 6, 4).items)
assert(vim.list_contains(labels, "paused"), "completion in a patch gave " .. vim.inspect(labels))
set_line(6, "  paused: true")
await("a patch that is right", marked, {})

open("chart/values.yaml")
set_line(1, "replicas: -1")
await("a mistake in a chart's values", marked, { "invalid-value -1" })

open("cat.yaml")
await("a kind without its CRD", marked, { "unknown-kind pets.example.com/v1" })
vim.fn.writefile(vim.split(vim.env.CAT_CRD, "\n"), "crd.yaml")
await("the same once another program has written the CRD", marked, {})
vim.api.nvim_win_set_cursor(0, { 6, 3 })
vim.lsp.buf.definition()
await("the file of the definition", function() return vim.fn.expand("%:t") end, "crd.yaml")
same("the word of the definition", vim.fn.expand("<cword>"), "colour")

local server = client() or vim.lsp.get_clients()[1]
server:stop()
await("the server's end", function() return server.rpc.is_closing() end, true)
