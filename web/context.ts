import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Client } from "../shared/api/client.ts";
import type { ApiCaller } from "../shared/api/routes/access.ts";

export type Signed = {
  client: Client;
  me: ApiCaller;
  /** From a roster file, by student id. They are never sent anywhere. */
  names: Map<string, string>;
  /** An upload can replace the demo, which changes what `me` says of the data. */
  refreshMe(): Promise<void>;
};

export const SignedContext = createContext<Signed>(undefined as never);

export function useSigned(): Signed {
  return useContext(SignedContext);
}
