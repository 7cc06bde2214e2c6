import { Aws, Duration, Fn, RemovalPolicy } from "aws-cdk-lib";
import * as cognito from "aws-cdk-lib/aws-cognito";
import { Construct } from "constructs";
import { type Caller, ROLES } from "../shared/api/access.ts";
import { API_SCOPE, grantName, RESOURCE_SERVER } from "../shared/api/cognito.ts";
import { excuse } from "./nag.ts";
import type { Settings } from "./settings.ts";

/** A domain must be unique in its region. A stack's id ends in a UUID, whose last twelve digits serve. */
function domainPrefix(): string {
  return `earlymark-${Fn.select(4, Fn.split("-", Fn.select(2, Fn.split("/", Aws.STACK_ID))))}`;
}

/** It refers to no resource, so the console's headers can name it although the pool's invitation names the console. */
export function signInOrigin(): string {
  return `https://${domainPrefix()}.auth.${Aws.REGION}.amazoncognito.com`;
}

export type SignInProps = { consoleUrl: string; institutions: Settings["institutions"] };
export type System = Caller & { name: string; client: cognito.UserPoolClient };

/** A person's institution and role are a group, and a system's are a scope. shared/api/cognito.ts reads both. */
export class SignIn extends Construct {
  readonly pool: cognito.UserPool;
  readonly people: cognito.UserPoolClient;
  readonly systems: System[];

  constructor(scope: Construct, id: string, { consoleUrl, institutions }: SignInProps) {
    super(scope, id);
    this.pool = this.createPool(consoleUrl);
    this.pool.addDomain("Domain", {
      cognitoDomain: { domainPrefix: domainPrefix() },
      managedLoginVersion: cognito.ManagedLoginVersion.NEWER_MANAGED_LOGIN,
    });

    const systems = Object.entries(institutions).flatMap(([institution, { systems }]) =>
      Object.entries(systems).map(([name, role]) => ({ institution, role, name })),
    );
    const server = this.pool.addResourceServer("Scopes", {
      identifier: RESOURCE_SERVER,
      scopes: [API_SCOPE, ...new Set(systems.map(grantName))].map(scopeNamed),
    });
    const scopeOf = (name: string): cognito.OAuthScope => cognito.OAuthScope.resourceServer(server, scopeNamed(name));

    this.people = this.pool.addClient("People", {
      authFlows: { userSrp: true },
      preventUserExistenceErrors: true,
      refreshTokenValidity: Duration.hours(12),
      oAuth: {
        flows: { authorizationCodeGrant: true },
        scopes: [cognito.OAuthScope.OPENID, scopeOf(API_SCOPE)],
        callbackUrls: [consoleUrl],
        logoutUrls: [consoleUrl],
      },
    });
    // Managed login shows no page for a client that has no style.
    new cognito.CfnManagedLoginBranding(this, "Style", {
      userPoolId: this.pool.userPoolId,
      clientId: this.people.userPoolClientId,
      useCognitoProvidedValues: true,
    });

    this.systems = systems.map((system) => ({
      ...system,
      client: this.pool.addClient(`System ${system.institution}:${system.name}`, {
        userPoolClientName: `${system.institution} ${system.name}`,
        generateSecret: true,
        // Left empty, this would let people sign in through the client.
        authFlows: { userSrp: false },
        oAuth: { flows: { clientCredentials: true }, scopes: [API_SCOPE, grantName(system)].map(scopeOf) },
      }),
    }));
  }

  /** Adds the institution's groups, and invites its first administrator. */
  admit(scope: Construct, institution: string, administrator: string | undefined): void {
    const { userPoolId } = this.pool;
    for (const role of ROLES) {
      const group = new cognito.CfnUserPoolGroup(scope, `Group ${role}`, {
        userPoolId,
        groupName: grantName({ institution, role }),
      });
      if (role !== "admin" || administrator === undefined) continue;
      const user = new cognito.CfnUserPoolUser(scope, "Administrator", {
        userPoolId,
        username: administrator,
        desiredDeliveryMediums: ["EMAIL"],
        userAttributes: [
          { name: "email", value: administrator },
          { name: "email_verified", value: "true" },
        ],
      });
      const membership = { userPoolId, username: user.ref, groupName: group.ref };
      new cognito.CfnUserPoolUserToGroupAttachment(scope, "Membership", membership);
    }
  }

  private createPool(consoleUrl: string): cognito.UserPool {
    const pool = new cognito.UserPool(this, "Pool", {
      selfSignUpEnabled: false,
      signInAliases: { email: true },
      signInCaseSensitive: false,
      accountRecovery: cognito.AccountRecovery.EMAIL_ONLY,
      mfa: cognito.Mfa.REQUIRED,
      mfaSecondFactor: { otp: true, sms: false },
      passwordPolicy: {
        minLength: 12,
        requireLowercase: true,
        requireUppercase: true,
        requireDigits: true,
        requireSymbols: true,
      },
      userInvitation: {
        emailSubject: "Your Earlymark account",
        emailBody: `Sign in at ${consoleUrl} as {username} with the temporary password {####}`,
      },
      featurePlan: cognito.FeaturePlan.ESSENTIALS,
      deletionProtection: true,
      removalPolicy: RemovalPolicy.RETAIN,
    });
    excuse(pool, {
      COG8: "The Plus plan bills every active user. Accounts are by invitation only, and each needs a second factor.",
    });
    return pool;
  }
}

function scopeNamed(scopeName: string): cognito.ResourceServerScope {
  return new cognito.ResourceServerScope({ scopeName, scopeDescription: `Earlymark: ${scopeName}` });
}
