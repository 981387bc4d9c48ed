/** Defined by Go's wasm_exec.js, which the build puts before each bundle that runs Go. */
declare class Go {
  argv: string[];
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}
