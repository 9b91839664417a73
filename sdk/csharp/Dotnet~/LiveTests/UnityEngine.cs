using System;
using System.Collections.Generic;

namespace UnityEngine
{
    // The few parts of Unity that the sample uses, so that it can be compiled and run here.

    public class MonoBehaviour
    {
        public bool enabled { get; set; } = true;

        public Transform transform { get; } = new();
    }

    public sealed class Transform
    {
        public Vector3 position { get; set; }
    }

    public readonly struct Vector3
    {
        public readonly float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
    }

    public enum KeyCode { LeftArrow, RightArrow }

    public static class Input
    {
        internal static readonly HashSet<KeyCode> Pressed = new();

        public static bool GetKeyDown(KeyCode key) => Pressed.Remove(key);
    }

    public static class Mathf
    {
        public static float Lerp(float from, float to, float share) => from + (to - from) * share;
    }

    public static class Debug
    {
        public static void LogWarning(object message) => Console.WriteLine("      " + message);
    }

    public static class PlayerPrefs
    {
        internal static readonly Dictionary<string, string> OnDisk = new();
        private static readonly Dictionary<string, string> Values = new();

        public static bool HasKey(string key) => Values.ContainsKey(key);

        public static string GetString(string key, string otherwise) => HasKey(key) ? Values[key] : otherwise;

        public static void SetString(string key, string value) => Values[key] = value;

        public static void DeleteKey(string key) => Values.Remove(key);

        public static void Save()
        {
            foreach (KeyValuePair<string, string> pair in Values) OnDisk[pair.Key] = pair.Value;
        }
    }
}
