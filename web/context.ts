import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Client } from "../shared/api/client.ts";
import type { ApiCaller } from "../shared/api/routes/access.ts";
import type { Names } from "./names.ts";

export type Signed = {
  client: Client;
  me: ApiCaller;
  names: Names;
  /** An upload can replace the demo, which changes what `me` says of the data. */
  refreshMe(): Promise<void>;
};

export const SignedContext = createContext<Signed>(undefined as never);

export function useSigned(): Signed {
  return useContext(SignedContext);
}
