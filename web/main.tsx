import { type JSX, render } from "preact";
import { useState } from "preact/hooks";
import { type Client, RefusedError } from "../shared/api/client.ts";
import type { ApiCaller } from "../shared/api/routes/access.ts";
import { SignedContext } from "./context.ts";
import { linkTo, type Place, usePlace } from "./links.ts";
import { keepNames, keptNames, type Names } from "./names.ts";
import { Model, Models } from "./pages/models.tsx";
import { Offering } from "./pages/offering.tsx";
import { Overview } from "./pages/overview.tsx";
import { Reference } from "./pages/reference.tsx";
import { Report, Reports } from "./pages/reports.tsx";
import { SignIn } from "./pages/sign-in.tsx";
import { Student } from "./pages/student.tsx";
import { Upload } from "./pages/upload.tsx";
import { Page } from "./parts/frame.tsx";
import { Shell } from "./parts/shell.tsx";
import { type Config, forgetSession, readConfig, resume, signOut } from "./session.ts";

function pageAt({ page, query }: Place): JSX.Element {
  const [id, course, term] = ["id", "course", "term"].map((name) => query.get(name) ?? "") as [string, string, string];
  switch (page) {
    case "":
      return <Overview />;
    case "offering":
      return <Offering course={course} term={term} />;
    case "student":
      return <Student id={id} course={course} term={term} />;
    case "upload":
      return <Upload />;
    case "models":
      return id ? <Model id={id} /> : <Models />;
    case "reports":
      return id ? <Report id={id} /> : <Reports />;
    case "api":
      return <Reference />;
    default:
      return (
        <Page title="No such page">
          <a href={linkTo("")}>Go to the overview</a>
        </Page>
      );
  }
}

function Console({ config, client, first }: { config: Config; client: Client; first: ApiCaller }): JSX.Element {
  const place = usePlace();
  const [me, setMe] = useState(first);
  const [names, setNames] = useState(keptNames);
  const refreshMe = (): Promise<void> => client.me().then(setMe);
  function showNames(shown: Names): void {
    setNames(shown);
    keepNames(shown);
  }
  return (
    <SignedContext.Provider value={{ client, me, names, refreshMe }}>
      <Shell page={place.page} setNames={showNames} signOut={() => signOut(config)}>
        <div key={`${place.page}?${place.query}`}>{pageAt(place)}</div>
      </Shell>
    </SignedContext.Provider>
  );
}

async function firstScreen(): Promise<JSX.Element> {
  let config: Config | undefined;
  try {
    config = await readConfig();
    const client = await resume(config);
    return client ? <Console config={config} client={client} first={await client.me()} /> : <SignIn config={config} />;
  } catch (error) {
    if (!(error instanceof RefusedError && error.status === 401))
      return <SignIn config={config} error={error as Error} />;
    forgetSession();
    return <SignIn config={config} error={new Error("That sign-in is wrong, or has ended.")} />;
  }
}

render(await firstScreen(), document.body);
